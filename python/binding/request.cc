#include "request.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <type_traits>

#include "base/fail.h"
#include "frames.h"
#include "verbs/keywords.h"

namespace twofold::python {
namespace {

template <typename T>
T Cast(const OptionRow& row, nb::handle given) {
  T value{};
  if ((!std::is_same_v<T, bool> && nb::isinstance<nb::bool_>(given)) ||
      !nb::try_cast(given, value)) {
    RefuseValue(row, "True or False");
  }
  return value;
}

/// The contents of a file, or its path.
template <typename Either>
Either FileOf(const OptionRow& row, nb::handle given) {
  const bool in_memory = row.type != OptionType::kKey && row.type != OptionType::kFile &&
                         row.type != OptionType::kOutput;
  if (!in_memory || !nb::isinstance<nb::bytes>(given)) {
    return Cast<std::filesystem::path>(row, given);
  }
  const auto bytes = nb::borrow<nb::bytes>(given);
  return Bytes{{bytes.c_str(), bytes.size()}};
}

Request::Value ValueOf(const OptionRow& row, nb::handle given) {
  switch (row.type) {
    case OptionType::kSwitch:
      return Cast<bool>(row, given);
    case OptionType::kNumber:
      return Cast<double>(row, given);
    case OptionType::kCount:
      return Cast<size_t>(row, given);
    case OptionType::kText:
    case OptionType::kName:
      return Cast<std::string>(row, given);
    case OptionType::kSeparator:
      return CheckedSeparator(row, Cast<std::string>(row, given));
    case OptionType::kNames:
      return Cast<std::vector<std::string>>(row, given);
    case OptionType::kReports: {
      ReportParts parts;
      for (const nb::handle part : given) {
        parts.push_back(FileOf<ReportParts::value_type>(row, part));
      }
      return parts;
    }
    case OptionType::kTable:
      if (nb::isinstance<nb::dict>(given)) {
        ArrowTables tables;
        for (const auto [name, table] : nb::borrow<nb::dict>(given)) {
          tables.emplace(nb::cast<std::string>(name), TableOf(table));
        }
        return tables;
      }
      if (nb::hasattr(given, "__arrow_c_stream__")) return TableOf(given);
      break;
    case OptionType::kSchema:
      if (nb::hasattr(given, "toml")) return Cast<std::string>(row, given.attr("toml"));
      break;
    default:
      break;
  }
  return FileOf<Request::Value>(row, given);
}

}  // namespace

Request RequestOf(const Verb& verb, const nb::dict& keywords) {
  Request request(verb);
  for (const auto [keyword, given] : keywords) {
    const auto name = nb::cast<std::string>(keyword);
    const OptionRow* row = FindKeyword(verb, name);
    if (row == nullptr)
      throw nb::type_error(fmt::format("{} takes no {}", verb.name, name).c_str());
    request.Set(row->name, ValueOf(*row, given));
  }
  return request;
}

}  // namespace twofold::python
