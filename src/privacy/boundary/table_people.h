#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input/reader.h"
#include "privacy/random/key.h"
#include "steps/receipt/receipt.h"
#include "steps/reports/reports.h"
#include "twofold/monitor.h"

namespace twofold {

/// Where the noise comes from: the operating system, a key and the whole input, or a key and each
/// person's `id`.
struct Keying {
  std::optional<Key> key;
  std::optional<std::string> id;

  [[nodiscard]] Randomness randomness() const {
    return id ? Randomness::kKeyedById : key ? Randomness::kKeyed : Randomness::kFresh;
  }
};

/// Is given each batch of reports, on several threads at once, and returns what remains to be done
/// with it in row order.
using ReportSink = std::function<std::function<void()>(const Reports& reports)>;

struct RandomizeSettings {
  Keying keying;
  size_t threads = 1;
  /// Whether the order of the rows will be hidden, so that a sorted input needs no warning.
  bool shuffled = false;
};

/// What the steps after the privacy boundary may know of an input.
struct Randomized {
  TableInfo table;
  /// Where each schema column is in the table, if it is there.
  std::vector<std::optional<size_t>> positions;
  /// For the random choices of those steps. It tells nothing of the noise in the reports.
  Key after;
};

/// Streams a table through the privacy boundary, and warns `monitor` of traps in it. Where batches
/// end depends on public things alone. With a key, the reports depend on the cells alone, and not
/// on threads or the file's format.
[[nodiscard]] Randomized RandomizeTable(const TableSource& source, const Plan& plan,
                                        const RandomizeSettings& settings, const ReportSink& sink,
                                        Monitor& monitor);

}  // namespace twofold
