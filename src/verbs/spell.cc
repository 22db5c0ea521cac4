#include "input/typed/arrow.h"
#include "verbs/delivery.h"

namespace twofold {

/// Gives a front end's own cells back as the text that a reader makes of them, so that it can join
/// cells of several types in one column.
void SpellVerb(const Job& job, Delivery& result) {
  const auto table = job.Get<ArrowTable>("data");
  if (!table) FailUsage("only the cells of one frame can be spelled.");
  const std::unique_ptr<TableReader> reader = ReadArrow(table->open(), "the frame", 0);
  result.figures = {Json::array(), ""};
  for (CellBlock block; reader->Next(block);) {
    for (size_t row = 0; row < block.rows; ++row) result.figures->json.push_back(block.at(row, 0));
  }
}

}  // namespace twofold
