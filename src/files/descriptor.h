#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace twofold {

/// An open file, closed when destroyed. A call that fails throws an error that names the file.
/// Waiting on a pipe or terminal can be interrupted.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  /// `flags` and `mode` are those of open(2). `name` is what messages call the file.
  [[nodiscard]] static Descriptor Open(const std::filesystem::path& path, int flags,
                                       const std::string& name, mode_t mode = 0666);
  /// The same, but a failure gives a closed descriptor and sets `errno`.
  [[nodiscard]] static Descriptor TryOpen(const std::filesystem::path& path, int flags,
                                          const std::string& name, mode_t mode = 0666);
  /// Opens a file that the user named, to read. If that fails, it is an input error.
  [[nodiscard]] static Descriptor OpenInput(const std::filesystem::path& path);
  /// A copy of a descriptor that the process inherited. It is closed if `number` is.
  [[nodiscard]] static Descriptor Duplicate(int number, const std::string& name);

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat Status() const;
  /// Whether `path` still leads to this file.
  [[nodiscard]] bool IsAt(const std::filesystem::path& path) const;

  /// Returns less than `size` only at the end of the file.
  size_t Read(char* out, size_t size);
  /// The rest of the file. More than `max_bytes` is an input error.
  [[nodiscard]] std::string ReadAll(size_t max_bytes);
  void Rewind();
  void Write(std::string_view bytes);
  /// Whether Write has written any byte, even in a call that then failed.
  [[nodiscard]] bool written() const { return written_; }

  /// These transfer every byte or fail. Several threads may call them at once.
  void ReadAt(uint64_t offset, char* out, size_t size) const;
  void WriteAt(uint64_t offset, std::string_view bytes) const;

  /// Waits until the bytes would survive a power cut.
  void Sync() const;
  /// Takes an exclusive lock until the file is closed. If it cannot, `errno` says why.
  [[nodiscard]] bool TryLock() const;

 private:
  Descriptor(int number, std::string name);
  void Await(short event) const;

  int number_ = -1;
  std::string name_;
  bool may_block_ = false;
  bool written_ = false;
};

/// Occupies whichever of descriptors 0, 1 and 2 are closed, with ones that fail as closed ones do.
/// A file that got such a number would receive whatever the process prints, private warnings
/// included, so Descriptor calls this before it opens one.
void ReserveStandardDescriptors();

}  // namespace twofold
