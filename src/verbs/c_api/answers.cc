#include "verbs/c_api/answers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/typed/stat_codes.h"
#include "input/typed/frame_reader.h"
#include "verbs/c_api/keywords.h"
#include "verbs/c_api/streams.h"

namespace twofold {
namespace {

using PartKind = Phrase::Part::Kind;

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

/// The keyword of an option, and for a switch the value that the option gives it.
std::pair<std::string, std::optional<bool>> KeywordAndValue(std::string_view option) {
  if (option.starts_with("no-")) return {KeywordOf(option.substr(3)), false};
  if (OptionNamed(option).type == OptionType::kSwitch) return {KeywordOf(option), true};
  return {KeywordOf(option), std::nullopt};
}

/// Adds the keywords that `phrase` names to `options`.
Json PhraseToJson(const Phrase& phrase, Json& options) {
  Json parts = Json::array();
  for (const auto& [kind, text] : phrase.parts()) {
    if (kind != PartKind::kOption) {
      parts.push_back(Worded(Phrase(kind, text)));
      continue;
    }
    const auto [keyword, on] = KeywordAndValue(text);
    parts.push_back({{"option", keyword}});
    if (on) parts.back()["on"] = *on;
    if (std::find(options.begin(), options.end(), keyword) == options.end())
      options.push_back(keyword);
  }
  return parts;
}

Json PlaceToJson(const Message& message) {
  const Place& place = message.place;
  Json json = Json::object();
  if (!place.file.empty()) json["file"] = place.file;
  if (!place.table.empty()) json["table"] = place.table;
  if (place.line > 0) json["line"] = place.line;
  if (place.row > 0) json["row"] = place.row;
  if (place.column_number > 0) json["column_number"] = place.column_number;
  const std::vector<std::string> named = message.cause.Names(PartKind::kColumn);
  if (!place.column.empty() || !named.empty())
    json["column"] = place.column.empty() ? named[0] : place.column;
  return json;
}

}  // namespace

Json ResultToJson(Result result, const OptionSpelling& spell, const StreamTaker& give) {
  size_t given = 0;
  const auto one = [&](Frame& frame) {
    Json json = {{"stream", given++}, {"columns", Json::array()}, {"unprotected", frame.kept}};
    for (const FrameColumn& column : frame.codebook)
      json["columns"].push_back(FrameColumnToJson(column));
    give(Give(std::move(frame)));
    return json;
  };
  const auto table_of = [&](Result& made) {
    if (made.table) return one(*made.table);
    Json json;
    for (auto& [name, frame] : made.tables) json["tables"][name] = one(frame);
    return json;
  };
  Json json = Json::object();
  const auto add_bytes = [&](const char* key, std::string& bytes) {
    if (bytes.empty()) return;
    json[key]["bytes"] = given++;
    give(GiveBytes(std::move(bytes)));
  };
  if (!result.summary.empty()) json["summary"] = Worded(result.summary, spell);
  if (!result.closing.empty()) json["closing"] = Worded(result.closing, spell);
  if (const std::string kind(result.file_kind); kind == "reports") {
    add_bytes("reports", result.file);
  } else if (!result.file.empty()) {
    json[kind][kind == "schema" || kind == "sentences" ? "toml" : "json"] = std::move(result.file);
  }
  add_bytes("counts", result.counts);
  if (result.receipt) json["receipt"]["json"] = FormatJson(*result.receipt);
  if (result.figures) {
    json["figures"] = std::move(result.figures->json);
    json["text"] = result.figures->text;
  }
  if (const std::optional<ReportFacts>& facts = result.reports) {
    json["facts"] = {{"rows", facts->rows},
                     {"batch_rows", facts->batch_rows},
                     {"sample_rows", facts->sample_rows},
                     {"kept", facts->kept}};
  }
  if (result.failed) json["failed"] = true;
  if (Json table = table_of(result); !table.is_null()) json["table"] = std::move(table);
  for (Result& copy : result.copies) json["copies"].push_back(table_of(copy));
  return json;
}

Json MessageToJson(std::string_view kind, const Message& message) {
  Json options = Json::array();
  Json json = {{"kind", kind},
               {"place", PlaceToJson(message)},
               {"where", Worded(message.place)},
               {"cause", PhraseToJson(message.cause, options)},
               {"remedies", Json::array()}};
  for (const Phrase& remedy : message.remedies)
    json["remedies"].push_back(PhraseToJson(remedy, options));
  json["options"] = std::move(options);
  return json;
}

OptionSpelling AsKeywords(std::string on, std::string off) {
  return [on = std::move(on), off = std::move(off)](std::string_view option) {
    const auto [keyword, value] = KeywordAndValue(option);
    return fmt::format("`{}{}`", keyword, !value ? "" : *value ? on : off);
  };
}

}  // namespace twofold
