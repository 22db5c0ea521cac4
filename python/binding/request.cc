#include "request.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <type_traits>

#include "base/fail.h"
#include "frames.h"

namespace twofold::python {
namespace {

template <typename T>
T Cast(const OptionRow& row, nb::handle given, const char* expected) {
  T value{};
  if ((!std::is_same_v<T, bool> && nb::isinstance<nb::bool_>(given)) ||
      !nb::try_cast(given, value)) {
    FailUsage("`{}` takes {}.", KeywordOf(row.name), expected);
  }
  return value;
}

/// The contents of a file, or its path.
template <typename Either>
Either FileOf(const OptionRow& row, nb::handle given) {
  const bool in_memory = row.type != OptionType::kKey && row.type != OptionType::kLedger &&
                         row.type != OptionType::kOutput;
  if (!in_memory || !nb::isinstance<nb::bytes>(given)) {
    return Cast<std::filesystem::path>(row, given, "the path of a file");
  }
  const auto bytes = nb::borrow<nb::bytes>(given);
  return Bytes{{bytes.c_str(), bytes.size()}};
}

Request::Value ValueOf(const OptionRow& row, nb::handle given) {
  switch (row.type) {
    case OptionType::kSwitch:
      return Cast<bool>(row, given, "True or False");
    case OptionType::kNumber:
      return Cast<double>(row, given, "a number");
    case OptionType::kCount:
      return Cast<size_t>(row, given, "a whole number that is not negative");
    case OptionType::kText:
    case OptionType::kName:
      return Cast<std::string>(row, given, "a string");
    case OptionType::kSeparator: {
      auto text = Cast<std::string>(row, given, "a string");
      if (text.size() == 1 && text.find_first_of("\"\n\r") != 0) return text;
      FailUsage("{} takes one character other than a quote.", Option(row.name));
    }
    case OptionType::kNames:
      return Cast<std::vector<std::string>>(row, given, "a list of column names");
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
      if (nb::hasattr(given, "toml")) return Cast<std::string>(row, given.attr("toml"), "a string");
      break;
    default:
      break;
  }
  return FileOf<Request::Value>(row, given);
}

}  // namespace

std::string KeywordOf(std::string_view option) {
  std::string keyword(option);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

std::string SpellKeyword(std::string_view option) {
  if (option.starts_with("no-")) return fmt::format("`{}=False`", KeywordOf(option.substr(3)));
  const bool is_switch = OptionNamed(option).type == OptionType::kSwitch;
  return fmt::format("`{}{}`", KeywordOf(option), is_switch ? "=True" : "");
}

Request RequestOf(const Verb& verb, const nb::dict& keywords) {
  Request request(verb);
  for (const auto [keyword, given] : keywords) {
    auto name = nb::cast<std::string>(keyword);
    std::ranges::replace(name, '_', '-');
    const OptionRow* row = verb.Find(name);
    if (row == nullptr)
      throw nb::type_error(fmt::format("{} takes no {}", verb.name, name).c_str());
    request.Set(name, ValueOf(*row, given));
  }
  return request;
}

}  // namespace twofold::python
