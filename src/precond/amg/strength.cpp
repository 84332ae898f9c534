#include "precond/amg/strength.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "precond/jacobi.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"

namespace treadle::detail {
namespace {

template <Scalar W>
void weigh(const Rows<W>& a, Strength& out, const Team& team) {
  out.pattern = a;
  out.shares = Buffer<float>(a.nonzeros());
  out.peaks = Buffer<double>(a.cols);
  std::fill(out.peaks.begin() + a.rows, out.peaks.end(), 0);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const W diagonal = value_at(a, i, i);
      const W inverse = inverse_or_zero(diagonal);
      double peak = 0;
      double sum = 0;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const double coupling = std::max(0.0, attraction(a.values[k], inverse));
        peak = std::max(peak, coupling);
        sum += coupling;
      }
      const W to_share = sum < tuning::kLooseNode ? W{} : inverse / peak;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        out.shares[k] = static_cast<float>(attraction(a.values[k], to_share));
      }
      out.peaks[i] = sum < tuning::kLooseNode ? 0 : peak * std::abs(diagonal);
    }
  });
}

/// Numbered on from this rank's own.
std::vector<std::int32_t> nodes_of_ghosts(const IndexMap& columns, int block) {
  std::vector<std::int32_t> nodes;
  auto next = static_cast<std::int32_t>(columns.owned() / block);
  std::int64_t last = -1;
  for (const std::int64_t ghost : columns.ghosts())
    nodes.push_back(std::exchange(last, ghost / block) == ghost / block ? next - 1 : next++);
  return nodes;
}

/// An entry for each block: its Frobenius norm once the diagonal of A is scaled to 1, and negative
/// off the diagonal.
template <Scalar W>
Csr<double> block_norms(const DistCsr<W>& matrix, int block, const Team& team) {
  const Rows<W>& a = matrix.local;
  const Buffer<W> inverses = inverse_diagonal(a, team);
  Buffer<W> held;
  const W* const m = matrix.column_map.ghosted(inverses.data(), held);
  const std::int64_t nodes = a.rows / block;
  const std::vector<std::int32_t> far_nodes = nodes_of_ghosts(matrix.column_map, block);
  const auto node_of = [&](std::int32_t j) {
    return j < a.rows ? j / block : far_nodes[j - a.rows];
  };
  const std::int64_t all_nodes = far_nodes.empty() ? nodes : far_nodes.back() + 1;
  return build_rows<double>({nodes, all_nodes, a.nonzeros() / block}, team, [&] {
    return [&, sum = RowSum<double>(a.cols), by_node = RowSum<double>(all_nodes)](
               std::int64_t node, RowWriter<double>& out) mutable {
      for (std::int64_t i = node * block; i < (node + 1) * block; ++i) {
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          sum.add(a.columns[k], std::abs(a.values[k] * m[i]) * std::abs(a.values[k]));
        }
      }
      sum.drain(
          [&](std::int32_t j, double part) { by_node.add(node_of(j), part * std::abs(m[j])); });
      by_node.sort();
      by_node.drain([&](std::int32_t other, double square) {
        out.add(other, other == node ? std::sqrt(square) : -std::sqrt(square));
      });
    };
  });
}

}  // namespace

template <Scalar W>
Strength strength_of(const DistCsr<W>& a, int block, const Team& team) {
  Strength strength;
  if (block == 1) {
    weigh(a.local, strength, team);
  } else {
    strength.blocks = block_norms(a, block, team);
    weigh(rows_of(strength.blocks), strength, team);
  }
  return strength;
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(strength_of);

}  // namespace treadle::detail
