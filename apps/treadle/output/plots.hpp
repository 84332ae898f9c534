// Pictures, each the text of an SVG file whose size does not grow with the problem.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <treadle/solve/report.hpp>

namespace treadle::cli {

/// The residual against the iteration, with a colour for each step.
std::string history_plot(const Report& report, double rtol, std::string_view title);

/// As in a Csr.
struct SparsityPattern {
  std::int64_t rows;
  std::int64_t cols;
  std::span<const std::int64_t> offsets;
  std::span<const std::int32_t> columns;
};

/// Where the entries are: each by itself in a small matrix, else counted in blocks.
std::string pattern_plot(const SparsityPattern& a, std::string_view title);

struct Curve {
  std::string name;
  std::vector<std::pair<int, double>> points;  ///< ranks, rising from 1, and seconds
};

/// The time of some `work` against the number of ranks, on logarithmic axes.
std::string scaling_plot(std::span<const Curve> curves, std::string_view work,
                         std::string_view title, std::string_view subtitle);

}  // namespace treadle::cli
