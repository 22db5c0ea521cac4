#include "steps/plan/group_questions.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "privacy/random/random.h"
#include "steps/plan/focus.h"

namespace twofold {
namespace {

// Changing the result of this file changes the plan, and an existing key then gives fresh noise.

// These were chosen with `bench/accuracy`.

/// A group has at most this times e^ε joint values, and so a report is true two times in three.
constexpr double kRoom = 0.5;
/// A person is asked about one more group for each so much of ε.
constexpr double kEpsilonOfGroup = 9;
/// Groups that have fewer columns than this on average do no better than pairs.
constexpr double kLeastMeanColumns = 2.2;
/// Forms are added until there are so many, and each pair was asked so often on average.
constexpr size_t kLeastForms = 64;
constexpr size_t kLeastTimesPaired = 2;

// These bound the size of a tally, and the time of the fit.
constexpr size_t kMostGroupSize = 4096;
constexpr size_t kMostGroupCells = 400'000;
constexpr size_t kMostGroups = 2048;
/// Above `kMostFreelyGrouped` columns, each form chooses among so many.
constexpr size_t kNearbyColumns = 256;
/// Two columns go together up to this size, whatever the room.
constexpr size_t kMostSizeOfTwo = 1024;

size_t JointSize(const ColumnSet& group, const Schema& schema) {
  return Measurement{group}.Cells(schema);
}

/// Fills groups so that all pairs of columns are asked about equally often.
class Grouper {
 public:
  Grouper(const Schema& schema, std::span<const size_t> columns, size_t most, size_t room)
      : schema_(schema),
        columns_(columns),
        most_(most),
        room_(room),
        asked_(columns.size()),
        scores_(asked_) {}

  /// Up to `count` groups without a common column.
  std::vector<ColumnSet> NextForm(size_t count) {
    std::vector<size_t> left = Candidates();
    std::vector<ColumnSet> form;
    while (form.size() < count && !left.empty()) form.push_back(NextGroup(left));
    std::ranges::sort(form);
    while (next_ < (turns_ + 1) * columns_.size() && asked_[next_ % columns_.size()] > turns_)
      ++next_;
    turns_ = next_ / columns_.size();
    return form;
  }

  [[nodiscard]] bool AskedAll() const { return turns_ > 0; }

 private:
  [[nodiscard]] size_t SizeOf(size_t i) const { return schema_.columns[columns_[i]].size(); }

  /// All columns, or in a wide table those from the next that is due.
  [[nodiscard]] std::vector<size_t> Candidates() const {
    const bool wide = columns_.size() > kMostFreelyGrouped;
    std::vector<size_t> places(wide ? kNearbyColumns : columns_.size());
    std::iota(places.begin(), places.end(), wide ? next_ : 0);
    for (size_t& place : places) place %= columns_.size();
    return places;
  }

  /// Starts with the column least often asked, and takes next the one least often paired with those
  /// in the group.
  ColumnSet NextGroup(std::vector<size_t>& left) {
    constexpr size_t kTies = 16;
    std::vector<size_t> members;
    for (const size_t i : left) scores_[i] = asked_[i];
    for (size_t size = 1; members.size() < most_;) {
      const size_t room = members.empty()       ? SIZE_MAX
                          : members.size() == 1 ? std::max(room_, kMostSizeOfTwo)
                                                : room_;
      std::pair<size_t, size_t> best = {SIZE_MAX, 0};
      for (const size_t i : left) {
        if (size * SizeOf(i) > room) continue;
        const size_t tie = random_.Below(kTies * std::max<size_t>(members.size(), 1));
        best = std::min(best, {scores_[i] * kTies + tie, i});
      }
      if (best.first == SIZE_MAX) break;
      const size_t taken = best.second;
      if (members.empty()) {
        for (const size_t i : left) scores_[i] = 0;
      }
      for (const auto& [other, times] : paired_[taken]) scores_[other] += times;
      members.push_back(taken);
      std::erase(left, taken);
      size *= SizeOf(taken);
    }
    ColumnSet group;
    for (const size_t i : members) {
      ++asked_[i];
      for (const size_t j : members) ++paired_[i][j];
      group.push_back(columns_[i]);
    }
    std::ranges::sort(group);
    return group;
  }

  const Schema& schema_;
  std::span<const size_t> columns_;
  size_t most_;
  size_t room_;
  std::vector<size_t> asked_;
  /// Of the columns that are left for the group in hand.
  std::vector<size_t> scores_;
  /// Every column has been asked `turns_` times, and those before `next_`, which counts on around
  /// the table, once more.
  size_t turns_ = 0;
  size_t next_ = 0;
  std::map<size_t, std::map<size_t, size_t>> paired_;
  /// It only breaks ties, so its seed is public.
  RandomStream random_{Key(Key::Bytes{})};
};

}  // namespace

std::vector<FormDesign> GroupForms(const Schema& schema, std::span<const size_t> columns,
                                   size_t most, Epsilon epsilon) {
  if (most <= 2) return {};
  const size_t count = std::max<size_t>(1, static_cast<size_t>(epsilon.value() / kEpsilonOfGroup));
  const double carried = kRoom * std::exp(epsilon.value() / static_cast<double>(count));
  Grouper grouper(schema, columns, most,
                  static_cast<size_t>(std::min<double>(carried, kMostGroupSize)));

  std::map<std::vector<ColumnSet>, uint32_t> forms;
  const size_t pairs_wanted = kLeastTimesPaired * columns.size() * (columns.size() - 1) / 2;
  size_t drawn = 0;
  size_t groups = 0;
  size_t members = 0;
  size_t pairs = 0;
  size_t cells = 0;
  while (!grouper.AskedAll() || ((drawn < kLeastForms || pairs < pairs_wanted) &&
                                 cells < kMostGroupCells && groups < kMostGroups)) {
    const std::vector<ColumnSet> form = grouper.NextForm(count);
    const bool added = ++forms[form] == 1;
    ++drawn;
    for (const ColumnSet& group : form) {
      ++groups;
      members += group.size();
      pairs += group.size() * (group.size() - 1) / 2;
      if (added) cells += JointSize(group, schema);
    }
  }
  if (static_cast<double>(members) < kLeastMeanColumns * static_cast<double>(groups)) return {};
  std::vector<FormDesign> designs;
  designs.reserve(forms.size());
  for (const auto& [form, times] : forms)
    designs.push_back({times, static_cast<uint32_t>(form.size()), form});
  return designs;
}

void MakeRoom(double share, double total, std::vector<FormDesign>& forms) {
  double weights = 0;
  for (const FormDesign& form : forms) weights += form.weight;
  for (FormDesign& form : forms)
    form.weight = static_cast<uint32_t>(std::ceil(form.weight * (1 - share) * total / weights));
}

void AddFocusForms(const Schema& schema, size_t most, std::vector<FormDesign>& forms) {
  std::vector<ColumnSet> groups;
  for (ColumnSet& table : FocusColumns(schema)) {
    // Kept cells come with every report.
    std::erase_if(table, [&](size_t c) {
      return !schema.columns[c].is_protected() || schema.columns[c].size() < 2;
    });
    if (!table.empty()) groups.push_back(std::move(table));
  }
  // A table that is too large for one question is asked about without each of its columns.
  for (size_t g = 0; g < groups.size(); ++g) {
    const ColumnSet group = groups[g];
    if (group.size() == 1 || (group.size() <= most && JointSize(group, schema) <= kMostGroupSize))
      continue;
    groups[g].clear();
    for (const size_t c : group) std::erase(groups.emplace_back(group), c);
  }
  std::erase(groups, ColumnSet());
  if (groups.empty()) return;

  constexpr double kAllWeights = 1 << 24;
  MakeRoom(kFocusShare, kAllWeights, forms);
  const auto each = static_cast<uint32_t>(
      std::ceil(kFocusShare * kAllWeights / static_cast<double>(groups.size())));
  for (const ColumnSet& group : groups) forms.push_back({each, 1, {group}});
}

}  // namespace twofold
