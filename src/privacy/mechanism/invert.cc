// The matrices are small, and Eigen's vector code is slow to compile.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/LU>

#include "privacy/mechanism/channel.h"

namespace twofold {

std::vector<std::vector<double>> Invert(const std::vector<std::vector<double>>& rows) {
  const auto size = static_cast<Eigen::Index>(rows.size());
  Eigen::MatrixXd matrix(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) matrix(i, j) = rows[i][j];
  }
  matrix = matrix.partialPivLu().inverse().eval();
  constexpr double kLargestEntry = 1e9;
  std::vector<std::vector<double>> inverse = rows;
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) {
      if (!(std::abs(matrix(i, j)) < kLargestEntry)) return {};
      inverse[i][j] = matrix(i, j);
    }
  }
  return inverse;
}

}  // namespace twofold
