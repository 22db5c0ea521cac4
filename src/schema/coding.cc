#include "schema/coding.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "base/message.h"
#include "base/text.h"
#include "schema/schema_node.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

constexpr std::array<const char*, 3> kMeasureNames = {"nominal", "ordinal", "scale"};
constexpr std::string_view kLowestCode = "-inf";
constexpr std::string_view kHighestCode = "inf";

std::optional<double> NumberInCode(std::string_view code) {
  double number = 0;
  const auto [end, error] = std::from_chars(code.data(), code.data() + code.size(), number);
  if (error != std::errc() || end != code.data() + code.size()) return std::nullopt;
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string ReadStoredCode(const SchemaNode& node) {
  std::string code = node.Spelling();
  if (Trim(code).empty()) node.Fail("a code may not be empty.");
  return code;
}

/// Whether `code`, which stands for the special `cell`, could also be a number from inside a bin.
bool LiesInBins(const std::string& code, const std::string& cell, const Column& column) {
  const std::optional<int64_t> units = ExactUnits(code, column);
  return column.numeric() && column.bands.empty() && units && units != ExactUnits(cell, column) &&
         *units >= column.bins.front() && *units < column.bins.back();
}

void ReadStoredCodes(const SchemaNode& node, Column& column) {
  const std::vector<std::string> cells = ListedCells(column);
  const std::vector<SchemaNode> items = node.OneOrMore();
  if (items.size() != cells.size()) {
    node.Fail(Say("`codes` needs one code for each of {}, so {} and not {}.",
                  !column.binned()       ? "`values`"
                  : column.bands.empty() ? "`special`"
                                         : "`bands` and `special`",
                  cells.size(), items.size()));
  }
  std::unordered_set<std::string> seen;
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string& code = column.coding.codes.emplace_back(ReadStoredCode(items[i]));
    if (!seen.insert(code).second) items[i].Fail(Say("{} is in `codes` twice.", Quoted(code)));
    if (LiesInBins(code, cells[i], column)) {
      items[i].Fail(
          Say("the code {} lies inside `bins`, where it would pass for a number.\nChoose another.",
              code));
    }
  }
}

MissingRange ReadMissingRange(const SchemaNode& node) {
  node.AllowKeys({"from", "to"});
  const std::optional<SchemaNode> from = node.Find("from");
  const std::optional<SchemaNode> to = node.Find("to");
  if (!from && !to) node.Fail("a range of `missing_codes` needs `from`, `to` or both.");
  if ((from ? from->Real() : -HUGE_VAL) > (to ? to->Real() : HUGE_VAL))
    node.Fail("`from` may not be above `to`.");
  return {from ? from->Spelling() : std::string(kLowestCode),
          to ? to->Spelling() : std::string(kHighestCode)};
}

void ReadMissingCodes(const SchemaNode& node, Column& column) {
  constexpr size_t kMostMissingCodes = 100;
  Coding& coding = column.coding;
  const std::vector<std::string> codes = coding.codes.empty() ? ListedCells(column) : coding.codes;
  const auto is_text = [](const std::string& code) { return !NumberInCode(code) && !IsTag(code); };
  const bool texts = std::ranges::any_of(coding.codes, is_text);
  for (const SchemaNode& item : node.OneOrMore()) {
    if (item.is_table()) {
      coding.missing.push_back(ReadMissingRange(item));
      continue;
    }
    const std::string code = ReadStoredCode(item);
    if (!texts && is_text(code)) {
      item.Fail(
          Say("{} is no number, as the column's codes are.\nName a value in `missing_codes` by its "
              "code.",
              Quoted(code)));
    }
    // A tag is missing without being declared so.
    if (texts || !IsTag(code)) coding.missing.push_back({code, code});
  }
  if (coding.missing.size() > kMostMissingCodes)
    node.Fail("`missing_codes` takes at most 100 codes.\nGive a range, as { from = 90, to = 99 }.");
  if (!texts && !coding.missing.empty() && std::ranges::any_of(codes, IsTag)) {
    node.Fail(
        "a column has `missing_codes`, as in SPSS, or codes such as \".a\", as in Stata, and not "
        "both.\nEither kind is converted for the other package.");
  }
}

Json StoredCodeToJson(const std::string& code) {
  const Json number = NumberInCode(code) ? Json::parse(code, nullptr, false) : Json();
  const bool same = number.is_number_float() ? fmt::to_string(number.get<double>()) == code
                                             : number.is_number() && number.dump() == code;
  // Longer whole numbers do not survive every reader of TOML and JSON.
  return same && code.size() < 16 ? number : Json(code);
}

Json MissingRangeToJson(const MissingRange& range) {
  if (range.low == range.high) return StoredCodeToJson(range.low);
  Json json = Json::object();
  for (const auto& [key, code] : {std::pair("from", range.low), std::pair("to", range.high)}) {
    const Json spelled = StoredCodeToJson(code);
    if (const auto number = NumberInCode(code))
      json[key] = spelled.is_number() ? spelled : Json(*number);
  }
  return json;
}

}  // namespace

std::vector<std::string> ListedCells(const Column& column) {
  if (!column.binned()) return column.values;
  std::vector<std::string> cells = column.bands;
  cells.insert(cells.end(), column.special.begin(), column.special.end());
  return cells;
}

void ReadCoding(const SchemaNode& node, Column& column) {
  if (const auto codes = node.Find("codes")) ReadStoredCodes(*codes, column);
  if (const auto missing = node.Find("missing_codes")) ReadMissingCodes(*missing, column);
  if (const auto labels = node.Find("value_labels")) {
    for (const auto& [code, label] : labels->Entries()) {
      if (Trim(code).empty()) label.Fail("a code may not be empty.");
      column.coding.labels.emplace_back(code, label.String());
    }
    std::ranges::sort(column.coding.labels);
  }
  if (const auto measure = node.Find("measure")) {
    column.coding.measure = static_cast<MeasureLevel>(
        1 + measure->Choice({kMeasureNames.begin(), kMeasureNames.end()}));
  }
}

Json CodingToJson(const Coding& coding) {
  Json json = Json::object();
  for (const std::string& code : coding.codes) json["codes"].push_back(StoredCodeToJson(code));
  for (const MissingRange& range : coding.missing)
    json["missing_codes"].push_back(MissingRangeToJson(range));
  for (const auto& [code, label] : coding.labels) json["value_labels"][code] = label;
  if (coding.measure != MeasureLevel::kUnknown)
    json["measure"] = kMeasureNames.at(static_cast<size_t>(coding.measure) - 1);
  return json;
}

}  // namespace twofold
