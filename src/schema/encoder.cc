#include "schema/encoder.h"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"
#include "schema/merge_rules.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

static_assert(WordTable::kLongest <= kPadding);

class CodeMap {
 public:
  /// A text that is given two codes has none.
  void Add(const std::string& text, Code code) {
    Code& known = codes_.try_emplace(text, code).first->second;
    if (known != code) known = kNoCode;
  }
  [[nodiscard]] Code Find(std::string_view text) const {
    const auto found = codes_.find(text);
    return found == codes_.end() ? kNoCode : found->second;
  }
  [[nodiscard]] bool Has(std::string_view text) const { return codes_.contains(text); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, Code, Hash, std::equal_to<>> codes_;
};

/// Whether `text` starts as our CSV writer starts a cell that a spreadsheet would run.
bool IsEscapedFormula(std::string_view text) {
  return text.size() >= 2 && text[0] == '\'' &&
         std::string_view("=+-@\t\r").find(text[1]) != std::string_view::npos;
}

Phrase ExplainDate(std::string_view cell, std::string_view kind, std::string_view form,
                   const Notation& notation) {
  for (const DateOrder order :
       {DateOrder::kYearMonthDay, DateOrder::kDayMonthYear, DateOrder::kMonthDayYear}) {
    if (ParseDate(cell, order)) {
      return Say(
          "the order of day, month and year in this date is unclear, or not the one "
          "expected.\nGive it with {} dmy, mdy or ymd.",
          notation.takes_options ? Option("date-order") : "the column's `date_order`:");
    }
  }
  return fmt::format("the value is not {}.\nWrite it as {}, or add its spelling to `missing`.",
                     kind, form);
}

Phrase ExplainNumber(std::string_view cell, const Notation& notation) {
  const char decimal = notation.decimal;
  const char other = decimal == '.' ? ',' : '.';
  if (!ParseNumber(cell, other)) {
    return "the value is not a number.\nCorrect it, or add its spelling to `missing`.";
  }
  if (!notation.takes_options) {
    return "the value is text with a decimal comma.\nStore this column as numbers.";
  }
  return Say(
      "the value is not a number with \"{0}\" as its decimal mark.\nIf the file uses \"{1}\", say "
      "so with {2} \"{1}\".",
      decimal, other, Option("decimal"));
}

}  // namespace

std::string LooseSpelling(std::string_view text, char decimal) {
  std::string loose = Folded(text);
  const size_t first = loose.starts_with('-') ? 1 : 0;
  const size_t mark = loose.find_first_not_of("0123456789", first);
  if (mark != std::string::npos && mark > first && mark + 1 < loose.size() &&
      loose[mark] == decimal && std::ranges::all_of(loose.substr(mark + 1), IsDigit)) {
    loose[mark] = '.';
    const size_t last = loose.find_last_not_of('0');
    loose.resize(last == mark ? mark : last + 1);
  }
  return loose;
}

struct Encoder::Spellings {
  Column column;
  Notation notation;
  CodeMap exact;
  CodeMap loose;
  /// By their TypedReading, in a typed table.
  CodeMap typed;
  MergeMatcher merged{column.merge_rules};
  /// Whether the schema's spellings of missing include a number.
  bool numeric_missing = false;
  /// The column's own special and missing numbers, which match however they are spelled.
  std::map<int64_t, Code> reserved;

  [[nodiscard]] Code missing() const { return static_cast<Code>(column.present()); }
  /// The code to publish for the result of Match.
  [[nodiscard]] Code Admit(Code code) const {
    if (code == kNoCode || (code == missing() && column.missing_as_other))
      return column.other.value_or(kNoCode);
    return code == missing() && !column.nullable ? kNoCode : code;
  }
};

Encoder::Encoder(const Column& column, const std::vector<std::string>& missing, Notation notation)
    : edges_(column.bins) {
  const auto spellings = std::make_shared<Spellings>(Spellings{column, notation});
  spellings_ = spellings;
  std::vector<std::pair<std::string, Code>> common;
  CodeMap stored;
  std::vector<std::string> readings;
  const auto add = [&](std::string_view text, Code code) {
    const std::string normal = Normalized(text);
    if (spellings->exact.Has(normal)) return;
    spellings->exact.Add(normal, code);
    spellings->loose.Add(LooseSpelling(normal), code);
    if (spellings->Admit(code) != kNoCode) common.emplace_back(normal, spellings->Admit(code));
    const auto reading = notation.typed ? TypedReading(normal) : std::nullopt;
    if (!reading) return;
    stored.Add(*reading, code);
    readings.push_back(*reading);
    // "No" and "F" are both false, and yet the text of one is no spelling of the other.
    const bool word = (*reading == "true" || *reading == "false") && *reading != Folded(normal);
    if (!word) spellings->typed.Add(*reading, code);
  };
  add("", spellings->missing());
  for (const std::string& spelling : missing) {
    add(spelling, spellings->missing());
    spellings->numeric_missing |= ParseNumber(Trim(spelling), '.').has_value();
  }
  for (size_t v = 0; v < column.values.size(); ++v) add(column.values[v], static_cast<Code>(v));
  for (const auto& [text, code] : column.merge) add(text, code);
  const auto reserve = [&](const std::string& text, size_t code) {
    add(text, static_cast<Code>(code));
    if (const auto units = ExactUnits(text, column)) spellings->reserved.emplace(*units, code);
  };
  for (size_t s = 0; s < column.special.size(); ++s)
    reserve(column.special[s], column.bin_count() + s);
  for (const std::string& spelling : column.missing) reserve(spelling, spellings->missing());
  // A whole column may arrive in these spellings.
  for (const std::string& reading : readings) {
    const Code code = stored.Find(reading);
    if (code == kNoCode || spellings->loose.Has(reading) || spellings->Admit(code) == kNoCode)
      continue;
    spellings->loose.Add(reading, code);
    if (!column.binned()) common.emplace_back(reading, spellings->Admit(code));
  }
  common_ = WordTable(common);
  const std::map<int64_t, Code>& reserved = spellings->reserved;
  if (const auto first = reserved.lower_bound(0); first != reserved.end()) {
    first_reserved_ = first->first;
    reserved_span_ = reserved.rbegin()->first - first->first + 1;
  }

  plain_integers_ =
      column.type == ColumnType::kInteger && edges_.size() >= 2 && !spellings->numeric_missing;
  if (!plain_integers_) return;
  constexpr int64_t kMostRuns = 4096;
  const int64_t last = std::clamp<int64_t>(edges_.back(), 0, 99'999'999);
  while (last >> run_bits_ >= kMostRuns) ++run_bits_;
  const int64_t length = int64_t{1} << run_bits_;
  for (int64_t first = 0; first <= last; first += length) {
    const Code bin = BinOf(first);
    run_bins_.push_back(bin == BinOf(first + length - 1) ? bin : kNoCode);
  }
}

bool Encoder::HasNoCode(std::span<const Code> codes) {
  // No other code has the top bit, so four are looked at together.
  static_assert(kMaxValues < 0x8000 && kNoCode >= 0x8000);
  uint64_t any = 0;
  size_t i = 0;
  for (; i + 4 <= codes.size(); i += 4) any |= LoadWord(&codes[i]);
  for (; i < codes.size(); ++i) any |= codes[i];
  return (any & 0x8000'8000'8000'8000) != 0;
}

Code Encoder::Declared(std::string_view trimmed, std::optional<int64_t> units) const {
  const Spellings& known = *spellings_;
  if (units) {
    if (const auto found = known.reserved.find(*units); found != known.reserved.end())
      return found->second;
    if (!known.numeric_missing && known.column.special.empty() && known.column.missing.empty())
      return kNoCode;
  }
  Code code = known.exact.Find(trimmed);
  if (code == kNoCode && !units) code = known.exact.Find(Normalized(trimmed));
  if (code == kNoCode) code = known.loose.Find(LooseSpelling(trimmed, known.notation.decimal));
  if (code != kNoCode || !known.notation.typed) return code;
  const std::optional<std::string> reading = TypedReading(trimmed);
  return reading ? known.typed.Find(*reading) : kNoCode;
}

Code Encoder::Match(std::string_view trimmed) const {
  const Spellings& known = *spellings_;
  const bool binned = edges_.size() >= 2;
  const auto units = binned ? ParseUnits(trimmed, known.column, known.notation) : std::nullopt;
  const Code code = Declared(trimmed, units);
  if (code == kNoCode && units) return BinOf(*units);
  if (code == kNoCode && IsEscapedFormula(trimmed)) return Match(Trim(trimmed.substr(1)));
  if (code != kNoCode || known.column.merge_rules.empty()) return code;
  return known.merged.Match(trimmed, known.notation.decimal);
}

std::optional<int64_t> Encoder::Units(std::string_view cell) const {
  cell = Trim(cell);
  if (IsEscapedFormula(cell)) return Units(cell.substr(1));
  const auto units = ParseUnits(cell, spellings_->column, spellings_->notation);
  return units && Declared(cell, units) == kNoCode ? units : std::nullopt;
}

Code Encoder::CodeOfUnusual(std::string_view padded_cell) const {
  const std::string_view trimmed = Trim(padded_cell);
  Code code = common_.Find(trimmed);
  if (code == kNoCode && plain_integers_) code = BinOfDigits(trimmed);
  return code != kNoCode ? code : spellings_->Admit(Match(trimmed));
}

std::optional<Code> Encoder::Encode(std::string_view cell) const {
  const Code code = spellings_->Admit(Match(Trim(cell)));
  return code == kNoCode ? std::nullopt : std::optional(code);
}

Phrase Encoder::Explain(std::string_view cell, std::string_view schema_source) const {
  const Spellings& known = *spellings_;
  cell = Trim(cell);
  if (Match(cell) == known.missing()) {
    return fmt::format(
        "the cell is {}, and {} does not allow missing values here.\n"
        "Set `nullable = true` for this column, or fill the cell in.",
        cell.empty() ? "empty" : "marked as missing", schema_source);
  }
  if (known.column.type == ColumnType::kDate)
    return ExplainDate(cell, "a date", "YYYY-MM-DD", known.notation);
  if (known.column.type == ColumnType::kMonth)
    return ExplainDate(cell, "a month", "YYYY-MM", known.notation);
  if (known.column.type == ColumnType::kTimestamp)
    return ExplainDate(cell, "a timestamp", "YYYY-MM-DD HH:MM:SS", known.notation);
  if (known.column.type == ColumnType::kDuration) {
    return "the value is not a duration.\nWrite it as H:MM:SS, or add its spelling to `missing`.";
  }
  if (known.column.type == ColumnType::kTime) {
    return "the value is not a time of day.\nWrite it as HH:MM, or add its spelling to `missing`.";
  }
  if (known.column.binned()) return ExplainNumber(cell, known.notation);
  if (known.loose.Has(LooseSpelling(cell, known.notation.decimal))) {
    return fmt::format(
        "the value could be any of several that {} declares.\nSpell it exactly as one of them.",
        schema_source);
  }
  const bool ascii = std::ranges::all_of(cell, [](unsigned char c) { return c < 0x80; });
  return Say(
      "the value is not among the {} that {} declares.\n"
      "Add it to `values`, or set `other` for this column.{}",
      known.column.present(), schema_source,
      ascii || !known.notation.takes_encoding
          ? ""
          : Say("\nIf it is there already, name the file's encoding with {}.", Option("encoding")));
}

}  // namespace twofold
