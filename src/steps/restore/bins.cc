#include "steps/restore/bins.h"

#include <algorithm>

#include "schema/scalar.h"

namespace twofold {

void DrawInBins(const Column& column, std::span<const Code> bins, std::string_view missing,
                RandomStream& random, TextColumn& cells) {
  cells.bytes().Resize(bins.size() * std::max(kMaxUnitsLength, missing.size()));
  cells.ends().resize(1);
  char* const start = cells.bytes().data();
  char* out = start;
  for (const Code bin : bins) {
    if (bin == column.present()) {
      out = std::ranges::copy(missing, out).out;
    } else {
      const int64_t low = column.bins[bin];
      const auto offset = static_cast<int64_t>(random.Below(column.bins[bin + 1] - low));
      out = WriteUnits(low + offset, column, out);
    }
    cells.ends().push_back(static_cast<uint32_t>(out - start));
  }
  cells.bytes().Resize(out - start);
}

}  // namespace twofold
