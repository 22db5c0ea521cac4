#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XML_ParserStruct;

namespace twofold {

/// The attributes of one element.
struct XmlAttributes {
  const char** pairs;
  /// The value of the attribute with this name after any prefix; empty if there is none.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;
};

/// Receives a document in order. Names come without their prefixes.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void Start(std::string_view name, XmlAttributes attributes) = 0;
  virtual void End(std::string_view /*name*/) {}
  virtual void Text(std::string_view /*text*/) {}
};

/// One XML file inside a zip archive, inflated and parsed a piece at a time.
class XmlPart {
 public:
  /// An absent part is an input error, as is one that expands past the limit for compressed files.
  XmlPart(const std::filesystem::path& archive, const std::string& part, XmlHandler& handler);

  /// Parses the next piece. Returns false once all is parsed and its checksum is right.
  bool Advance();
  /// The share that has been parsed.
  [[nodiscard]] double progress() const;

  static void Parse(const std::filesystem::path& archive, const std::string& part,
                    XmlHandler& handler);

 private:
  template <typename Action>
  static void Guard(void* context, Action action) noexcept;
  [[noreturn]] void Damaged() const;

  std::string source_;
  XmlHandler& handler_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  uint64_t size_ = 0;
  uint64_t parsed_ = 0;
  /// Where the handler last heard anything.
  uint64_t heard_ = 0;
  size_t depth_ = 0;
  bool done_ = false;
  std::exception_ptr failure_;
};

}  // namespace twofold
