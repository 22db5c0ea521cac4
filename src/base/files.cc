#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/fail.h"

namespace twofold {

std::string ReadSmallFile(const std::filesystem::path& path, size_t max_bytes) {
  const auto fail = [&path] {
    FailInput("{}: {}.", path.string(), std::generic_category().message(errno));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) fail();
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    text.append(chunk.data(), count);
    if (text.size() > max_bytes) {
      FailInput("{}: the file is larger than the limit of {} bytes.", path.string(), max_bytes);
    }
  }
  if (std::ferror(file.get()) != 0) fail();
  return text;
}

void ReserveStandardDescriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) >= 0) continue;
    // The lowest free number is given out, which is this one unless another thread came first.
    const int opened =
        open("/dev/null", (number == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    if (opened < 0) FailErrno("cannot open /dev/null in place of a closed standard stream");
    if (opened > STDERR_FILENO) close(opened);
  }
}

}  // namespace twofold
