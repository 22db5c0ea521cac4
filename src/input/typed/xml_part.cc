#include "input/typed/xml_part.h"

#include <expat.h>
#include <unzip.h>

#include <cstring>
#include <new>

#include "base/fail.h"
#include "formats/limits.h"

namespace twofold {
namespace {

constexpr int kPieceBytes = 1 << 16;
constexpr size_t kMaxDepth = 100;

std::string_view LocalName(const char* name) {
  const char* colon = std::strchr(name, ':');
  return colon == nullptr ? name : colon + 1;
}

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == name) return pair[1];
  }
  return {};
}

/// An exception must not pass through expat, which is C.
template <typename Action>
void XmlPart::Guard(void* context, Action action) noexcept {
  auto& self = *static_cast<XmlPart*>(context);
  if (self.failure_) return;
  self.heard_ = self.parsed_;
  try {
    action(self);
  } catch (...) {
    self.failure_ = std::current_exception();
    XML_StopParser(self.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(const std::filesystem::path& archive, const std::string& part, XmlHandler& handler)
    : source_(archive.string()),
      handler_(handler),
      zip_(unzOpen64(archive.c_str()),
           [](void* zip) { return unzClose(static_cast<unzFile>(zip)); }),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  const auto zip = static_cast<unzFile>(zip_.get());
  unz_file_info64 entry{};
  // The last argument is a number in one minizip and a function in the other.
  if (!zip_ || unzLocateFile(zip, part.c_str(), {}) != UNZ_OK ||
      unzGetCurrentFileInfo64(zip, &entry, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      unzOpenCurrentFile(zip) != UNZ_OK) {
    Damaged();
  }
  size_ = entry.uncompressed_size;
  if (size_ > kFreeExpansion && size_ / kMaxExpansion > std::filesystem::file_size(archive)) {
    FailInput(In(source_), "the workbook expands to more than {} times its size.", kMaxExpansion);
  }
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* context, const char* name, const char** all) {
    Guard(context, [&](XmlPart& self) {
      if (++self.depth_ > kMaxDepth) self.Damaged();
      self.handler_.Start(LocalName(name), {all});
    });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* context, const char* name) {
    Guard(context, [&](XmlPart& self) {
      --self.depth_;
      self.handler_.End(LocalName(name));
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* context, const char* text, int size) {
    Guard(context, [&](XmlPart& self) { self.handler_.Text({text, static_cast<size_t>(size)}); });
  });
  // Workbooks have no document type, and entities declared in one could expand without limit.
  XML_SetStartDoctypeDeclHandler(parser_.get(),
                                 [](void* context, const char*, const char*, const char*, int) {
                                   Guard(context, [](XmlPart& self) { self.Damaged(); });
                                 });
}

bool XmlPart::Advance() {
  if (done_) return false;
  const auto zip = static_cast<unzFile>(zip_.get());
  void* piece = XML_GetBuffer(parser_.get(), kPieceBytes);
  if (piece == nullptr) throw std::bad_alloc();
  const int size = unzReadCurrentFile(zip, piece, kPieceBytes);
  if (size < 0) Damaged();
  parsed_ += size;
  // expat holds an unfinished tag in memory, however long it is.
  if (parsed_ > size_ || parsed_ - heard_ > kMaxRowBytes) Damaged();
  done_ = size == 0;
  const XML_Status status = XML_ParseBuffer(parser_.get(), size, done_ ? XML_TRUE : XML_FALSE);
  if (failure_) std::rethrow_exception(failure_);
  if (status != XML_STATUS_OK || (done_ && unzCloseCurrentFile(zip) != UNZ_OK)) Damaged();
  return !done_;
}

double XmlPart::progress() const {
  return size_ == 0 ? 0 : static_cast<double>(parsed_) / static_cast<double>(size_);
}

void XmlPart::Parse(const std::filesystem::path& archive, const std::string& part,
                    XmlHandler& handler) {
  XmlPart reader(archive, part, handler);
  while (reader.Advance()) {
  }
}

void XmlPart::Damaged() const {
  FailInput(In(source_), "not an xlsx workbook, or a damaged or encrypted one.");
}

}  // namespace twofold
