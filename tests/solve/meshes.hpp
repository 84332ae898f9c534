// Systems that take more of multigrid than diffusion does.
#pragma once

#include <array>
#include <vector>

#include "solve/systems.hpp"

namespace treadle::test {

inline Csr<double> with_slivers() {
  Entries<double> entries = diffusion<double>(100, 1e-3);
  for (int i = 1; i < 9900; i += 251) {
    // The middle node of a flat triangle is tied to the mean of the other two.
    const double weight = 10.0 * (1 + i % 97);
    const std::array<std::pair<int, double>, 3> ties{{{i - 1, 1}, {i, -2}, {i + 1, 1}}};
    for (const auto& [row, left] : ties) {
      for (const auto& [column, right] : ties) entries.add(row, column, weight * left * right);
    }
  }
  return entries.csr();
}

/// A long, braced strip of springs, held at one end.
struct Truss {
  static constexpr int kLength = 200;
  static constexpr int kWidth = 8;
  static constexpr int kNodes = kLength * kWidth;

  Truss() {
    Entries<double> entries(2 * kNodes);
    for (int node = 0; node < kNodes; ++node) {
      const int x = node / kWidth;
      const int y = node % kWidth;
      for (const auto& along : {std::array{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
        if (x + along[0] == kLength || y + along[1] < 0 || y + along[1] == kWidth) continue;
        const int other = node + along[0] * kWidth + along[1];
        for (int k = 0; k < 4; ++k) {
          const auto [i, j] = std::div(k, 2);
          const double stiffness = along[i] * along[j];
          entries.add(2 * node + i, 2 * node + j, stiffness)
              .add(2 * other + i, 2 * other + j, stiffness);
          entries.add(2 * node + i, 2 * other + j, -stiffness)
              .add(2 * other + i, 2 * node + j, -stiffness);
        }
      }
      if (x == 0) entries.add(2 * node, 2 * node, 1).add(2 * node + 1, 2 * node + 1, 1);
      points.insert(points.end(), {1.0 * x, 1.0 * y});
    }
    a = entries.csr();
  }

  Csr<double> a;
  std::vector<double> points;
};

}  // namespace treadle::test
