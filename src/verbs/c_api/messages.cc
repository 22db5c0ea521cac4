#include "verbs/c_api/messages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "input/typed/frame_reader.h"
#include "verbs/c_api/streams.h"
#include "verbs/keywords.h"

namespace twofold {
namespace {

constexpr auto kOfferedVerbs = std::to_array<std::string_view>(
    {"release", "schema", "evaluate", "replicate", "shuffles", "interval"});
/// Printing is the program's affair, and `header` has both values.
constexpr auto kProgramsOwn = std::to_array<std::string_view>({"json", "quiet", "no-header"});

ColumnInfo ColumnInfoOf(const Json& json) {
  ColumnInfo column{.name = json.at("name"), .label = json.value("label", "")};
  if (json.value("category", false)) column.measure = MeasureLevel::kNominal;
  column.format = json.value("unit", "");
  if (!json.contains("codes")) return column;
  const std::string codes = json["codes"];
  if (codes != "stata" && codes != "spss" && codes != "text")
    FailUsage(R"(the codes of column {} are not "stata", "spss" or "text".)", Quoted(column.name));
  column.dialect = codes == "stata" ? Dialect::kStata : Dialect::kSpss;
  column.type = codes == "text" ? kStringType : "double";
  column.storage = codes == "text" ? Storage::kText : Storage::kReal;
  const auto code = [&](const Json& given) {
    std::string text = given;
    if (RespellCode(column, text)) return text;
    FailInput("column {} declares a code that is not a number.", Quoted(column.name));
  };
  for (const Json& entry : json.value("labels", Json::array()))
    column.value_labels.push_back({.code = code(entry.at(0)), .label = entry.at(1)});
  for (const Json& range : json.value("missing", Json::array()))
    column.missing.push_back({code(range.at(0)), code(range.at(1))});
  return column;
}

Json FrameColumnToJson(const FrameColumn& released) {
  const ColumnInfo& column = released.declared;
  Json json = {{"name", column.name}, {"kept", released.kept}};
  if (!column.label.empty()) json["label"] = column.label;
  if (!released.levels.empty()) json["levels"] = released.levels;
  if (!IsPackage(column.dialect)) return json;
  json["codes"] = column.type == kStringType          ? "text"
                  : column.dialect == Dialect::kStata ? "stata"
                                                      : "spss";
  for (const ValueLabel& entry : column.value_labels) {
    if (!entry.label.empty()) json["labels"].push_back(Json::array({entry.code, entry.label}));
  }
  for (const auto& [low, high] : column.missing)
    json["missing"].push_back(Json::array({low, high}));
  return json;
}

ArrowTable ArrowTableOf(const Json& json, std::span<const Frame> frames) {
  const uint64_t place = WholeNumber(json.at("stream"), SIZE_MAX);
  if (place >= frames.size()) FailUsage("there is no stream {}.", place);
  ArrowTable table{.open = [&frame = frames[place]] { return Lend(frame); }};
  for (const auto& batch : frames[place].batches) table.rows += batch->length;
  for (const Json& column : json.value("columns", Json::array()))
    table.codebook.push_back(ColumnInfoOf(column));
  return table;
}

/// A file that the request holds, if the option can take one.
std::optional<Request::Value> HeldFile(OptionType type, const Json& given,
                                       std::span<const Frame> frames) {
  if (type == OptionType::kTable) {
    if (!given.contains("tables")) return ArrowTableOf(given, frames);
    ArrowTables tables;
    for (const auto& [name, table] : given["tables"].items())
      tables.emplace(name, ArrowTableOf(table, frames));
    return tables;
  }
  if (type == OptionType::kSchema && given.contains("toml"))
    return given["toml"].get<std::string>();
  if (type != OptionType::kSchema && type != OptionType::kStored) return std::nullopt;
  return Bytes{given.at("json").get_ref<const std::string&>()};
}

/// A whole number serves as text, as in `question_columns` or `missing`.
std::string TextOfJson(const Json& given) {
  return given.is_number() ? given.dump() : given.get<std::string>();
}

/// Nothing, or a JSON exception, for a value of the wrong type.
std::optional<Request::Value> ValueFromJson(const OptionRow& row, const Json& given,
                                            std::span<const Frame> frames) {
  switch (row.type) {
    case OptionType::kSwitch:
      return given.get<bool>();
    case OptionType::kNumber:
      if (!given.is_number()) return std::nullopt;
      return given.get<double>();
    case OptionType::kCount:
      return size_t{WholeNumber(given, SIZE_MAX)};
    case OptionType::kText:
    case OptionType::kName:
      return TextOfJson(given);
    case OptionType::kSeparator:
      return CheckedSeparator(row, given.get<std::string>());
    case OptionType::kNames: {
      if (given.is_object()) return std::nullopt;
      // One name alone is iterated as itself.
      std::vector<std::string> names;
      for (const Json& name : given) names.push_back(TextOfJson(name));
      return names;
    }
    default:
      if (given.is_object()) return HeldFile(row.type, given, frames);
      return std::filesystem::path(given.get<std::string>());
  }
}

const OptionRow& OfferedOption(const Verb& verb, const std::string& keyword) {
  std::vector<std::string> keywords;
  for (const OptionRow* row : verb.rows()) {
    if (std::ranges::count(kProgramsOwn, row->name) == 0) keywords.push_back(KeywordOf(row->name));
  }
  if (std::ranges::count(keywords, keyword) > 0) return *FindKeyword(verb, keyword);
  FailUsage("there is no option `{}`.{}", keyword, Suggest(keyword, keywords));
}

}  // namespace

Request RequestFromJson(const Json& json, std::span<const Frame> frames, std::string_view truth) {
  const Json verb = json.value("verb", Json());
  if (!verb.is_string() || std::ranges::count(kOfferedVerbs, verb.get<std::string>()) == 0)
    FailUsage("the request names no verb that this version offers.");
  if (!json.contains("options") || !json["options"].is_object())
    FailUsage("the request has no object of options.");
  Request request(VerbNamed(verb.get<std::string>()));
  bool writes = false;
  for (const auto& [keyword, given] : json["options"].items()) {
    const OptionRow& row = OfferedOption(request.verb(), keyword);
    if (given.is_null()) continue;
    std::optional<Request::Value> value;
    try {
      value = ValueFromJson(row, given, frames);
    } catch (const Json::exception&) {
      RefuseValue(row, truth);
    }
    if (!value) RefuseValue(row, truth);
    request.Set(row.name, std::move(*value));
    writes |= row.type == OptionType::kOutput;
  }
  if (request.On("force") && !writes)
    FailUsage("{} has no effect without a file to write.", Option("force"));
  return request;
}

Json ResultToJson(Result result, const std::function<void(Frame)>& give) {
  size_t given = 0;
  const auto one = [&](Frame& frame) {
    Json json = {{"stream", given++}, {"columns", Json::array()}};
    for (const FrameColumn& column : frame.codebook)
      json["columns"].push_back(FrameColumnToJson(column));
    give(std::move(frame));
    return json;
  };
  const auto table_of = [&](Result& made) {
    if (made.table) return one(*made.table);
    Json json;
    for (auto& [name, frame] : made.tables) json["tables"][name] = one(frame);
    return json;
  };
  Json json = Json::object();
  if (!result.summary.empty()) json["summary"] = result.summary;
  if (!result.file.empty()) json["schema"]["toml"] = result.file;
  if (result.receipt) json["receipt"]["json"] = FormatJson(*result.receipt);
  if (result.figures) {
    json["figures"] = std::move(result.figures->json);
    json["text"] = result.figures->text;
  }
  if (Json table = table_of(result); !table.is_null()) json["table"] = std::move(table);
  for (Result& copy : result.copies) json["copies"].push_back(table_of(copy));
  return json;
}

}  // namespace twofold
