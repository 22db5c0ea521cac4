#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace twofold {

/// An open file, closed when destroyed. Waiting on a pipe or terminal can be interrupted.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes ownership of `number`. `name` is what messages call the file.
  Descriptor(int number, std::string name);
  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  /// Returns less than `size` only at the end of the file.
  size_t Read(char* out, size_t size);
  void Write(std::string_view bytes);
  /// Whether any byte has been written, even by a call that then failed.
  [[nodiscard]] bool written() const { return written_; }

 private:
  void Await(short event) const;

  int number_ = -1;
  std::string name_;
  bool may_block_ = false;
  bool written_ = false;
};

/// For a system call that a signal has cut short.
[[noreturn]] void FailInterrupted();

}  // namespace twofold
