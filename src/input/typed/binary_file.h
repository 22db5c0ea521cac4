#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace twofold {

/// Reads the few fields of a file that ReadStat does not pass on. Past its end, all are empty or 0.
class BinaryFile {
 public:
  explicit BinaryFile(const std::string& path) : file_(path, std::ios::binary) {}

  BinaryFile& At(uint64_t offset) {
    file_.seekg(static_cast<std::streamoff>(offset));
    return *this;
  }
  void Skip(uint64_t bytes) { file_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur); }

  [[nodiscard]] std::string Text(size_t bytes) {
    std::string text(bytes, '\0');
    text.resize(file_.read(text.data(), static_cast<std::streamsize>(bytes)).gcount());
    return text;
  }

  [[nodiscard]] uint64_t Number(size_t bytes) {
    std::string digits = Text(bytes);
    if (!big_endian) std::ranges::reverse(digits);
    uint64_t number = 0;
    for (const char digit : digits) number = number << 8 | static_cast<unsigned char>(digit);
    return number;
  }

  bool big_endian = false;

 private:
  std::ifstream file_;
};

}  // namespace twofold
