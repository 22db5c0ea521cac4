#include "inspect/draft/draft_counts.h"

#include <map>

#include "schema/encoder.h"

namespace twofold {
namespace {

/// A schema takes a rare "male" for "Male", so that cell needs no `other`.
void JoinRareSpellings(size_t min_count, ColumnCensus& census) {
  // It holds null where several common values are alike, since a cell then matches none of them.
  std::map<std::string, ColumnCensus::Value*> common;
  for (auto& [text, value] : census.values) {
    if (value.kind != CellKind::kText || value.people < min_count) continue;
    const auto [entry, is_first] = common.emplace(LooseSpelling(text), &value);
    if (!is_first) entry->second = nullptr;
  }
  if (common.empty()) return;
  std::erase_if(census.values, [&](const auto& entry) {
    const auto& [text, value] = entry;
    if (value.kind != CellKind::kText || value.people >= min_count) return false;
    const auto found = common.find(LooseSpelling(text));
    if (found == common.end() || found->second == nullptr) return false;
    found->second->people += value.people;
    return true;
  });
}

std::vector<ColumnCensus> WithRareSpellingsJoined(std::vector<ColumnCensus> columns,
                                                  size_t min_count) {
  for (ColumnCensus& census : columns) JoinRareSpellings(min_count, census);
  return columns;
}

}  // namespace

DraftCounts::DraftCounts(std::vector<ColumnCensus> columns, size_t min_count)
    : CensusCounts(WithRareSpellingsJoined(std::move(columns), min_count)), min_count_(min_count) {}

}  // namespace twofold
