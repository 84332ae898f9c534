// The two classic estimates for a matrix held by columns, which know neither latency nor pattern.
#pragma once

#include <cmath>
#include <numbers>

namespace treadle {

struct ClosedForms {
  double rows = 0;         ///< n
  double per_column = 0;   ///< n1
  double value_bytes = 8;  ///< c
  double flops = 0;        ///< s, a second
  double bandwidth = 0;    ///< u, in bytes a second

  double computing(int p) const { return 2 * per_column * rows / (p * flops); }

  /// With replicated vectors.
  double replicated(int p) const {
    return computing(p) + value_bytes * rows * std::log2(p) / bandwidth;
  }
  /// Where that is least, whatever n is.
  double optimal_ranks() const {
    return 2 * std::numbers::ln2 * per_column * bandwidth / (value_bytes * flops);
  }

  /// With distributed vectors.
  double distributed(int p) const {
    return computing(p) + value_bytes * rows * (p - 1) / (p * bandwidth);
  }
  /// More ranks shorten that only above so many entries a column.
  double break_even_per_column() const { return value_bytes * flops / (2 * bandwidth); }
};

}  // namespace treadle
