#include "inspect/draft/draft_column.h"

#include <algorithm>
#include <chrono>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/typed/stat_times.h"
#include "inspect/draft/codebook.h"
#include "inspect/draft/copy_codebook.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/scale.h"
#include "inspect/draft/special_codes.h"
#include "inspect/draft/typed_answers.h"
#include "inspect/draft/value_list.h"

namespace twofold {
namespace {

/// Numbers and dates with no more distinct values than this are listed, not binned.
constexpr size_t kFewValues = 20;
/// Months that bins would respell are listed, up to a lifetime of them.
constexpr size_t kFewMonths = 1500;
/// A list this short is a category, even if each value belongs to one person.
constexpr size_t kShortList = 15;

bool HasFewValues(const ColumnProfile& profile) {
  if (!profile.values) return false;
  const size_t count = profile.values->cells.size();
  if (count * profile.min_count > profile.present) return false;
  // A list of nearly every person's own number would publish them all.
  return count <= kFewValues && (count <= kFewValues / 2 || 2 * count <= profile.present);
}

/// Whether nearly all cells are numbers or dates, and the others are not codes such as "V57".
bool MixesMeasuresWithText(const ColumnProfile& profile, char decimal) {
  size_t numbers = 0;
  bool words = false;
  for (size_t i = 0; i < profile.sample.size(); ++i) {
    numbers += ParseNumber(profile.sample[i], decimal) ? 1 : 0;
    words |= std::ranges::none_of(profile.sample[i], IsDigit);
  }
  const auto nearly = [&](const Shape::Range& range) {
    return range.holds && !range.exact() && 10 * range.misfits.size() < profile.present;
  };
  return (numbers * 10 > profile.sample.size() * 9 && words) || nearly(profile.shape.numbers) ||
         std::ranges::any_of(profile.shape.dates, nearly);
}

/// Whether nearly all cells are a year with the number of a week or a quarter, as 201848 is.
bool HoldsPeriods(const TextColumn& sample) {
  size_t periods = 0;
  for (size_t i = 0; i < sample.size(); ++i) {
    const std::string_view cell = sample[i];
    if (!std::ranges::all_of(cell, IsDigit) || cell < "1900" || cell > "2100") continue;
    const std::string_view part = cell.substr(std::min<size_t>(4, cell.size()));
    periods += part.size() == 1 ? part >= "1" && part <= "4"
                                : part.size() == 2 && part >= "01" && part <= "53";
  }
  return 20 * periods > 19 * sample.size();
}

class ColumnDrafter {
 public:
  ColumnDrafter(const TableProfile& table, size_t position, const std::vector<std::string>& missing,
                bool chosen, Column& column, Monitor& monitor)
      : whole_(table.columns[position]),
        codebook_(Codebook::Of(table, position, missing)),
        table_(codebook_ ? codebook_->rest() : table),
        position_(codebook_ ? 0 : position),
        profile_(table_.columns[position_]),
        notation_(table.info.notation),
        missing_(missing),
        chosen_(chosen),
        column_(column),
        monitor_(monitor),
        where_(fmt::format("{}, {}", table.info.source, table.info.Called(position))),
        hint_(HintOf(column.name)),
        few_(HasFewValues(profile_)) {}

  std::string Run() {
    column_.nullable = MissingSpellings(missing_, notation_.decimal).OccurIn(profile_);
    column_.nullable |= codebook_ && codebook_->leaves_missing();
    if (codebook_ && codebook_->lists_values()) return ListCodebook();
    const Storage storage = table_.info.columns[position_].storage;
    const bool declared_dates = storage == Storage::kDate || storage == Storage::kTimestamp;
    const std::optional<Scale> scale = (!few_ || declared_dates) && hint_ < NameHint::kId
                                           ? FindScale(table_, position_)
                                           : NumberScale(profile_);
    if (scale && !scale->column.numeric()) {
      const bool days = declared_dates && !ShowsMonths(table_.info.columns[position_]);
      return !days && AreFewRespelledMonths(*scale) ? List(/*hide=*/false)
                                                    : Bin(*scale, UnitsOn(*scale));
    }
    if (!few_ && !scale && profile_.shape.other_mark) {
      if (!notation_.takes_options) {
        FailInput("{}: these are texts with a decimal comma.\nStore them as numbers.", where_);
      }
      FailInput("{}: these numbers do not have \"{}\" as their decimal mark.\nPass {} \"{}\".",
                where_, notation_.decimal, Option("decimal"), notation_.decimal == '.' ? ',' : '.');
    }
    if (!chosen_) {
      if (!few_ && !scale && hint_ == NameHint::kNone && !profile_.shape.leading_zero &&
          MixesMeasuresWithText(profile_, notation_.decimal)) {
        return Drop("mixes many numbers or dates with other text",
                    "Correct those cells, or list them under `special` or `missing` in a schema.");
      }
      if (const auto kind = Unpublishable(column_.name, profile_, notation_, scale.has_value())) {
        return DropAs(*kind);
      }
    }
    if (scale && !few_ && !AreSpelledAsLabels()) {
      std::vector<int64_t> units = UnitsOn(*scale);
      if (!profile_.values || !AreLabels(units)) return Bin(*scale, std::move(units));
    }
    return List(/*hide=*/!chosen_);
  }

 private:
  [[nodiscard]] size_t distinct() const {
    return profile_.values ? profile_.values->cells.size() : SIZE_MAX;
  }

  [[nodiscard]] bool AreFewRespelledMonths(const Scale& scale) const {
    if (distinct() > kFewMonths) return false;
    if (scale.column.type == ColumnType::kDate) {
      // Dates that are all the first or the last of a month stand for months.
      const auto is_first = [](int64_t day) {
        const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
        return date.day() == std::chrono::day(1);
      };
      return std::ranges::all_of(UnitsOn(scale),
                                 [&](int64_t day) { return is_first(day) || is_first(day + 1); });
    }
    if (scale.column.type != ColumnType::kMonth) return false;
    const TextIndex& cells = profile_.values->cells;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::optional<int64_t> month = ParseMonth(cells[i], std::nullopt);
      if (month && FormatUnits(*month, scale.column) != cells[i]) return true;
    }
    return false;
  }

  [[nodiscard]] bool AreSpelledAsLabels() const {
    const bool named =
        hint_ == NameHint::kCode || (hint_ != NameHint::kNone && profile_.shape.decimals == 0);
    return profile_.shape.leading_zero ||
           (distinct() <= kMaxValues && (named || HoldsPeriods(profile_.sample)));
  }

  [[nodiscard]] std::vector<int64_t> UnitsOn(const Scale& scale) const {
    return SortedUnits(profile_, scale, notation_, column_.name);
  }

  std::string Bin(const Scale& scale, std::vector<int64_t> units) {
    if (codebook_) codebook_->AddSpecial(column_);
    return SetBins(profile_, scale, std::move(units), missing_, notation_, column_);
  }

  /// Labels that a program made from the cells can be names or identifiers too.
  std::string ListCodebook() {
    const auto kind =
        Unpublishable(column_.name, whole_, notation_, NumberScale(whole_).has_value());
    return kind && !chosen_ ? DropAs(*kind) : List(/*hide=*/!chosen_);
  }

  std::string List(bool hide) {
    if (!profile_.values) return Drop("has too many values to list");
    const Listing listing =
        ListValues(table_, position_, {missing_, notation_.decimal}, hide, column_);
    std::string remark = codebook_ ? codebook_->AddValues(column_) : "";
    if (2 * listing.hidden_rows > whole_.present) return DropAs("rare or typed answers");
    if (column_.values.size() + (listing.hidden > 0 && !column_.other ? 1 : 0) > kMaxValues) {
      return Drop("has too many values to list");
    }
    if (hide && whole_.personal && column_.values.size() > kShortList)
      return Drop("has values that mostly belong to one person each");
    if (column_.values.empty()) return "Every cell is missing.";
    const auto tell = [&](const std::string& what) {
      monitor_.Note(fmt::format("{}: {}", where_, what));
      remark += what + ' ';
    };
    if (listing.merged > 0) {
      tell(fmt::format(
          "{} merged with a value that differs only in letter case, spaces or final zeros.",
          Counted(listing.merged, "spelling was", "spellings were")));
    }
    if (listing.hidden > 0) {
      tell(fmt::format("{} rare, typed or like an address, and will count as `other`.",
                       Counted(listing.hidden, "value looks", "values look")));
    }
    if (listing.alike > 0) remark += "Some values differ in spelling only; `merge` can join them. ";
    if (column_.size() == 1)
      return remark + "Every row has the same value. Dropping it saves budget.";
    if (listing.rare > 0) {
      remark += fmt::format("{} in fewer than 5 rows; the list shows that they exist. ",
                            Counted(listing.rare, "value occurs", "values occur"));
    }
    if (column_.values.size() > 100) remark += "So many values need a large budget; group them.";
    return std::string(Trim(remark));
  }

  /// Drops a column that looks like `kind`, unless there is a better account of it.
  std::string DropAs(std::string_view kind) {
    if (hint_ < NameHint::kName && HoldsTickedOptions(profile_)) {
      return Drop("holds several answers in a cell, as \"tick all that apply\" gives",
                  "Split it into one yes-or-no column for each answer.");
    }
    const bool repeats =
        hint_ >= NameHint::kId && distinct() < profile_.present - profile_.present / 10;
    return Drop(
        fmt::format("looks like {}", kind),
        repeats ? fmt::format("It repeats: if it says whose a row is, give it to `release` as {}.",
                              Option("person"))
                : "");
  }

  std::string Drop(const std::string& why, const std::string& advice = "") {
    if (chosen_) {
      FailInput("{}: it {}, so it cannot be protected.\nDrop it, or group its values.", where_,
                why);
    }
    column_ = {.name = column_.name, .role = Role::kDrop};
    monitor_.Note(Trim(fmt::format("{}: dropped, because it {}.\n{}", where_, why, advice)));
    return std::string(Trim(fmt::format("Dropped, because it {}. {}", why, advice)));
  }

  const ColumnProfile& whole_;
  /// If there is one, the next three are of the column without its codes.
  std::optional<Codebook> codebook_;
  const TableProfile& table_;
  size_t position_;
  const ColumnProfile& profile_;
  const Notation& notation_;
  const std::vector<std::string>& missing_;
  /// Whether a flag asked to protect the column.
  bool chosen_;
  Column& column_;
  Monitor& monitor_;
  std::string where_;
  NameHint hint_;
  bool few_;
};

}  // namespace

std::string DraftColumn(const TableProfile& table, size_t position,
                        const std::vector<std::string>& missing, std::optional<Role> given,
                        Column& column, Monitor& monitor) {
  monitor.Progress("drafting", position, table.columns.size());
  column.role = given.value_or(Role::kProtect);
  if (!column.is_protected()) return "";
  std::string remark =
      ColumnDrafter(table, position, missing, given.has_value(), column, monitor).Run();
  CopyCodebook(table.info.columns[position], column);
  return remark;
}

}  // namespace twofold
