#include "schema/skips.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/names.h"
#include "base/text.h"
#include "schema/masks.h"

namespace twofold {

SkipMender::SkipMender(const Schema& schema) {
  std::set<size_t> kept;
  for (const size_t c : DrawOrder(schema)) {
    const Column& column = schema.columns[c];
    if (column.applies_if.empty()) continue;
    Skip& skip = skips_.emplace_back(Skip{c, static_cast<Code>(column.present())});
    for (const auto& [other, codes] : column.applies_if) {
      std::vector<uint8_t> applies(schema.columns[other].size());
      for (const Code code : codes) applies[code] = 1;
      skip.conditions.push_back({other, std::move(applies)});
      if (!schema.columns[other].is_protected()) kept.insert(other);
    }
  }
  kept_.assign(kept.begin(), kept.end());
}

std::vector<uint64_t> SkipMender::Mend(CodeBatch& codes) const {
  std::vector<uint64_t> mended(skips_.empty() ? 0 : codes.columns.size());
  for (const auto& [c, missing, conditions] : skips_) {
    std::vector<Code>& answers = codes.columns[c];
    for (const auto& [other, applies] : conditions) {
      for (size_t row = 0; row < codes.rows; ++row) {
        if (applies[codes.columns[other][row]] != 0 || answers[row] == missing) continue;
        answers[row] = missing;
        ++mended[c];
      }
    }
  }
  return mended;
}

std::vector<std::vector<size_t>> CellsThatDecide(const Schema& schema) {
  std::vector<std::vector<size_t>> sources(schema.columns.size());
  for (const size_t c : DrawOrder(schema)) {
    const Column& column = schema.columns[c];
    std::set<size_t> all = {c, column.since.value_or(c), column.time_of.value_or(c)};
    for (const ColumnCodes& term : column.applies_if)
      all.insert(sources[term.column].begin(), sources[term.column].end());
    sources[c].assign(all.begin(), all.end());
  }
  return sources;
}

std::string DescribeMended(const Schema& schema, std::span<const uint64_t> mended) {
  constexpr size_t kColumnsNamed = 5;
  std::vector<std::string> names;
  uint64_t all = 0;
  for (size_t c = 0; c < mended.size(); ++c) {
    all += mended[c];
    if (mended[c] > 0) names.push_back(Quoted(schema.columns[c].name));
  }
  if (all == 0) return "";
  const size_t more = names.size() - std::min(names.size(), kColumnsNamed);
  names.resize(names.size() - more);
  return fmt::format(
      "{} to a question that did not apply {} as missing, in {}{}.\nIf those people were asked, "
      "correct `applies_if`.",
      Counted(all, "answer"), all == 1 ? "counts" : "count", fmt::join(names, ", "),
      more > 0 ? " and " + Counted(more, "more column") : "");
}

}  // namespace twofold
