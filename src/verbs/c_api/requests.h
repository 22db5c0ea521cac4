#pragma once

#include <list>
#include <span>
#include <string>
#include <string_view>

#include "verbs/run.h"

namespace twofold {

/// Reads the JSON of a request, which twofold/c_api.h describes. Anything wrong is a usage error.
class RequestReader {
 public:
  /// `truth` is what the caller calls the two values of a switch.
  RequestReader(std::span<const Frame> streams, std::string truth)
      : streams_(streams), truth_(std::move(truth)) {}

  /// The result refers to `json`, to the streams and to this reader, which must all outlive it.
  [[nodiscard]] Request Read(const Json& json);

 private:
  /// These throw a JSON exception for a value of the wrong type.
  [[nodiscard]] Request::Value ValueOf(const OptionRow& row, const Json& given);
  [[nodiscard]] std::filesystem::path PathOf(const OptionRow& row, const Json& given) const;
  [[nodiscard]] ArrowTable TableOf(const Json& given) const;
  [[nodiscard]] Bytes BytesOf(const Json& given);
  [[nodiscard]] const Frame& StreamAt(const Json& place) const;
  [[noreturn]] void Refuse(const OptionRow& row) const;

  std::span<const Frame> streams_;
  std::string truth_;
  /// The bytes of streams that came in several batches.
  std::list<std::string> joined_;
};

}  // namespace twofold
