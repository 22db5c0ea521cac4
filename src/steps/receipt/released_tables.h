#pragma once

#include <map>
#include <vector>

#include "base/json_fwd.h"
#include "privacy/random/random.h"
#include "steps/fit/fitted_model.h"

namespace twofold {

/// By a table's columns, how much further the release is from its measurement than the noise
/// explains, as a total variation distance.
using Misfits = std::map<std::vector<size_t>, double>;

/// Counts the released rows in the tables that the model measured. Both sides have crossed the
/// privacy boundary, so the comparison is free and public. Each thread needs its own.
class ReleasedTables {
 public:
  /// `model` must outlive this. Of a long release of `rows` people it counts a random part.
  ReleasedTables(const FittedModel& model, uint64_t rows);

  /// The protected and the kept codes of so many `people`. `drawn` may have several records for
  /// each.
  void Add(size_t people, const CodeBatch& drawn, const CodeBatch& kept, RandomStream& random);
  ReleasedTables& operator+=(const ReleasedTables& other);

  [[nodiscard]] Misfits misfits() const;

  /// Adds `lost_values` to a receipt: each value that was measured clearly, and came out at under
  /// half of that. The receipt's columns are those of the plan.
  void AddLostValues(Json& receipt) const;

 private:
  /// The released shares of table `t`, and the variance by which each may differ from what was
  /// measured although nothing is amiss.
  struct Compared {
    std::vector<double> shares;
    std::vector<double> variances;
  };
  [[nodiscard]] Compared Compare(size_t t) const;

  const FittedModel& model_;
  double rate_;
  uint64_t rows_ = 0;
  uint64_t records_ = 0;
  std::vector<std::vector<uint64_t>> counts_;
};

/// The first few of a receipt's `lost_values`, as a sentence. Empty if there is none.
[[nodiscard]] std::string DescribeLostValues(const Json& receipt);

}  // namespace twofold
