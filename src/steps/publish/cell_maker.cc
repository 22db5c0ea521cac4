#include "steps/publish/cell_maker.h"

#include <algorithm>

#include "schema/scalar.h"
#include "schema/spellings.h"

namespace twofold {

OutputColumn OutputOf(const Schema& schema, size_t c, size_t index) {
  const Column& column = schema.columns[c];
  return {.column = AsPublished(schema, c),
          .index = index,
          .declared = {.name = column.name},
          .unbounded = column.bands.empty() && (column.since || column.weight)};
}

void Declare(const Column& column, const ColumnInfo& input, OutputColumn& output) {
  // These are published as text, or as other values than the input has.
  const bool respelled = column.derived || !column.bands.empty() || column.type > ColumnType::kDate;
  output.declared = respelled && column.role != Role::kKeep
                        ? ColumnInfo{.name = input.name, .label = input.label}
                        : input;
}

CellMaker::CellMaker(const Schema& schema, const Model& model, std::span<const size_t> places,
                     std::span<const size_t> order)
    : schema_(schema) {
  for (const size_t c : order) {
    if (!schema.columns[c].is_protected() || !schema.columns[c].binned()) continue;
    drawn_.push_back({c, AsPublished(schema, c),
                      BinDraws(schema, c, model.columns[places[c]].shares, model.rows)});
  }
}

void CellMaker::Make(CodeBatch& codes, TextColumns& text, RandomStream& random) const {
  std::vector<int64_t> numbers(codes.rows);
  for (const Drawn& drawn : drawn_) {
    if (!drawn.published.binned()) continue;
    std::vector<Code>& bins = codes.columns[drawn.column];
    const size_t count = schema_.columns[drawn.column].bin_count();
    for (size_t row = 0; row < codes.rows; ++row) {
      if (bins[row] < count) numbers[row] = drawn.draws.Draw(bins[row], random);
    }
    Spell(drawn, bins, numbers, text[drawn.column]);
    bins.clear();
  }
}

void CellMaker::Spell(const Drawn& drawn, std::span<const Code> codes,
                      std::span<const int64_t> numbers, TextColumn& cells) const {
  const size_t bins = schema_.columns[drawn.column].bin_count();
  std::vector<std::string> words = drawn.published.special;
  words.push_back(schema_.missing_spelling());
  const size_t longest = std::ranges::max(words, {}, &std::string::size).size();
  cells.bytes().Resize(codes.size() * std::max(kMaxUnitsLength, longest));
  cells.ends().resize(1);
  char* const start = cells.bytes().data();
  char* out = start;
  for (size_t row = 0; row < codes.size(); ++row) {
    out = codes[row] < bins ? WriteUnits(numbers[row], drawn.published, out)
                            : std::ranges::copy(words[codes[row] - bins], out).out;
    cells.ends().push_back(static_cast<uint32_t>(out - start));
  }
  cells.bytes().Resize(out - start);
}

}  // namespace twofold
