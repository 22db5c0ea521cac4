#include "verbs/c_api/requests.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "input/typed/frame_reader.h"
#include "verbs/c_api/keywords.h"
#include "verbs/c_api/streams.h"

namespace twofold {
namespace {

ColumnInfo ColumnInfoOf(const Json& json) {
  ColumnInfo column{.name = json.at("name"), .label = json.value("label", "")};
  if (json.value("category", false)) column.measure = MeasureLevel::kNominal;
  column.format = json.value("unit", "");
  if (!json.contains("codes")) return column;
  const std::string codes = json["codes"];
  if (codes != "stata" && codes != "spss" && codes != "text")
    FailUsage(R"(the codes of column {} are not "stata", "spss" or "text".)", Named(column.name));
  column.dialect = codes == "stata" ? Dialect::kStata : Dialect::kSpss;
  column.type = codes == "text" ? kStringType : "double";
  column.storage = codes == "text" ? Storage::kText : Storage::kReal;
  const auto code = [&](const Json& given) {
    std::string text = given;
    if (RespellCode(column, text)) return text;
    FailInput("column {} declares a code that is not a number.", Named(column.name));
  };
  for (const Json& entry : json.value("labels", Json::array()))
    column.value_labels.push_back({.code = code(entry.at(0)), .label = entry.at(1)});
  for (const Json& range : json.value("missing", Json::array()))
    column.missing.push_back({code(range.at(0)), code(range.at(1))});
  return column;
}

/// A whole number serves as text, as in `question_columns` or `missing`.
std::string TextOfJson(const Json& given) {
  return given.is_number() ? given.dump() : given.get<std::string>();
}

bool IsPath(const Json& given) { return !given.is_object() || given.contains("path"); }

const OptionRow& RowOfKeyword(const Verb& verb, const std::string& keyword) {
  std::vector<std::string> keywords;
  for (const OptionRow* row : KeywordRows(verb)) {
    if (keywords.emplace_back(KeywordOf(row->name)) == keyword) return *row;
  }
  FailUsage("there is no option `{}`.{}", keyword, Suggest(keyword, keywords));
}

}  // namespace

Request RequestReader::Read(const Json& json) {
  if (!json.value("verb", Json()).is_string()) FailUsage("the request names no verb.");
  if (!json.contains("options") || !json["options"].is_object())
    FailUsage("the request has no object of options.");
  Request request(VerbAsked(json["verb"]));
  bool writes = false;
  for (const auto& [keyword, given] : json["options"].items()) {
    const OptionRow& row = RowOfKeyword(request.verb(), keyword);
    if (given.is_null()) continue;
    try {
      request.Set(row.name, ValueOf(row, given));
    } catch (const Json::exception&) {
      Refuse(row);
    }
    writes |= row.type == OptionType::kOutput;
  }
  if (request.On("force") && !writes)
    FailUsage("{} has no effect without a file to write.", Option("force"));
  return request;
}

Request::Value RequestReader::ValueOf(const OptionRow& row, const Json& given) {
  switch (row.type) {
    case OptionType::kSwitch:
      return given.get<bool>();
    case OptionType::kNumber:
      if (given == "inf" || given == "-inf" || given == "nan") return std::stod(TextOfJson(given));
      if (!given.is_number()) Refuse(row);
      return given.get<double>();
    case OptionType::kCount:
      return size_t{WholeNumber(given, SIZE_MAX)};
    case OptionType::kText:
    case OptionType::kName:
      return TextOfJson(given);
    case OptionType::kSeparator: {
      auto text = given.get<std::string>();
      if (text.size() == 1 && text.find_first_of("\"\n\r") != 0) return text;
      FailUsage("{} takes one character other than a quote.", Option(row.name));
    }
    case OptionType::kNames: {
      if (given.is_object()) Refuse(row);
      // One name alone is iterated as itself.
      std::vector<std::string> names;
      for (const Json& name : given) names.push_back(TextOfJson(name));
      return names;
    }
    case OptionType::kReports: {
      ReportParts parts;
      const auto add = [&](const Json& part) {
        IsPath(part) ? parts.emplace_back(PathOf(row, part)) : parts.emplace_back(BytesOf(part));
      };
      if (!given.is_array()) add(given);
      if (given.is_array()) std::ranges::for_each(given, add);
      return parts;
    }
    case OptionType::kTable: {
      if (IsPath(given)) break;
      if (!given.contains("tables")) return TableOf(given);
      ArrowTables tables;
      for (const auto& [name, table] : given["tables"].items())
        tables.emplace(name, TableOf(table));
      return tables;
    }
    case OptionType::kSchema:
      if (given.contains("toml")) return given["toml"].get<std::string>();
      [[fallthrough]];
    case OptionType::kStored:
      if (!IsPath(given)) return BytesOf(given);
      break;
    default:
      break;
  }
  return PathOf(row, given);
}

std::filesystem::path RequestReader::PathOf(const OptionRow& row, const Json& given) const {
  std::string path;
  if (given.is_object()) {
    for (const Json& byte : given.at("path")) path += static_cast<char>(WholeNumber(byte, 255));
  } else {
    path = given.get<std::string>();
  }
  // The system would end the path there, and so open another file.
  if (path.find('\0') != std::string::npos) Refuse(row);
  // A message would quote all of the text, as the name of a file that does not exist.
  const bool is_read = row.type != OptionType::kOutput && row.type != OptionType::kFile;
  std::error_code ignored;
  if (is_read && path.find('\n') != std::string::npos && !std::filesystem::exists(path, ignored))
    FailUsage("{} takes the path of a file, and not its text.", Option(row.name));
  return path;
}

ArrowTable RequestReader::TableOf(const Json& given) const {
  const Frame& frame = StreamAt(given.at("stream"));
  ArrowTable table{.open = [&frame] { return Lend(frame); }};
  for (const auto& batch : frame.batches) table.rows += batch->length;
  for (const Json& column : given.value("columns", Json::array()))
    table.codebook.push_back(ColumnInfoOf(column));
  return table;
}

Bytes RequestReader::BytesOf(const Json& given) {
  if (!given.contains("bytes")) return {given.at("json").get_ref<const std::string&>()};
  const std::vector<std::string_view> batches = BytesIn(StreamAt(given["bytes"]));
  if (batches.size() == 1) return {batches[0]};
  std::string& all = joined_.emplace_back();
  for (const std::string_view batch : batches) all += batch;
  return {all};
}

const Frame& RequestReader::StreamAt(const Json& place) const {
  const uint64_t index = WholeNumber(place, SIZE_MAX);
  if (index >= streams_.size()) FailUsage("there is no stream {}.", index);
  return streams_[index];
}

void RequestReader::Refuse(const OptionRow& row) const {
  using enum OptionType;
  const OptionType type = row.type;
  FailUsage("`{}` takes {}.", KeywordOf(row.name),
            type == kSwitch   ? truth_
            : type == kNumber ? "a number"
            : type == kCount  ? "a whole number that is not negative"
            : type == kNames  ? "a list of column names"
            : type == kText || type == kName || type == kSeparator ? "a string"
                                                                   : "the path of a file");
}

}  // namespace twofold
