#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace twofold {

/// An array from which no vector load straddles two cache lines.
template <typename Number>
using Aligned = std::vector<Number, boost::alignment::aligned_allocator<Number, 64>>;

}  // namespace twofold
