#include "direct/block_triangular.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace treadle::detail {

template <Scalar W>
Rows<W> BlockTriangular<W>::Piece::rows() const {
  return {{entries.cols, entries.cols, entries.offsets.data(), entries.columns.data()},
          entries.values.data()};
}

template <Scalar W>
BlockTriangular<W>::BlockTriangular(const Rows<W>& a, std::span<const int> diagonal_rows,
                                    const StrongComponents& blocks, const Team& team,
                                    FunctionRef<AnyFactors<W>(const Rows<W>&)> analyse)
    : rows_(a.rows), columns_(a.rows), ones_(a.rows, 1) {
  number_rows(diagonal_rows, blocks);
  split_pattern(a, blocks);

  double entries = 0;
  double operations = 0;
  for (const auto [begin, end, piece] : blocks_) {
    const double size = piece == 0 ? end - begin : 0;
    entries += size * size;
    operations += size * size * size * 2 / 3;
  }
  Buffer<int> order(pieces_[0].entries.cols);
  std::iota(order.begin(), order.end(), 0);
  const FactorCost cost =
      simplicial_cost<W>(static_cast<double>(order.size()), entries, operations);
  pieces_[0].factors = std::make_unique<SimplicialLu<W>>(std::move(order), cost);
  for (Piece& piece : pieces_) {
    if (!piece.factors) piece.factors = analyse(piece.rows());
    piece.cycles = piece.factors->foreseen(Precision::wide, team).cycles;
  }
}

// The columns of a block keep their order, so its rows stay sorted.
template <Scalar W>
void BlockTriangular<W>::number_rows(std::span<const int> diagonal_rows,
                                     const StrongComponents& blocks) {
  Buffer<int> sizes(blocks.count, 0);
  for (const int block : blocks.of_columns) ++sizes[block];
  blocks_.resize(blocks.count);
  int next = 0;
  for (int k = 0; k < blocks.count; ++k) {
    if (sizes[k] > tuning::kMostSmallBlockRows) continue;
    blocks_[k] = {next, next, 0};
    next += sizes[k];
  }
  pieces_.push_back({0, {next}});
  for (int k = 0; k < blocks.count; ++k) {
    if (sizes[k] <= tuning::kMostSmallBlockRows) continue;
    blocks_[k] = {next, next, static_cast<int>(pieces_.size())};
    pieces_.push_back({next, {sizes[k]}});
    next += sizes[k];
  }
  for (int j = 0; j < columns_.size(); ++j) {
    const int place = blocks_[blocks.of_columns[j]].end++;
    columns_[place] = j;
    rows_[place] = diagonal_rows[j];
  }
}

template <Scalar W>
void BlockTriangular<W>::split_pattern(const Pattern& a, const StrongComponents& blocks) {
  Buffer<int> places(a.rows);
  for (int i = 0; i < a.rows; ++i) places[columns_[i]] = i;
  is_inside_.resize(a.nonzeros());
  outside_.offsets = Buffer<std::int64_t>(a.rows + 1, 0);
  const auto for_entries = [&](int i, const auto& visit) {
    for (auto k = a.offsets[rows_[i]]; k < a.offsets[rows_[i] + 1]; ++k) visit(k, a.columns[k]);
  };
  for (Piece& piece : pieces_) {
    CsrArrays<W>& own = piece.entries;
    own.offsets = Buffer<std::int64_t>(own.cols + 1, 0);
    for (int i = piece.begin, row = 0; row < own.cols; ++i, ++row) {
      const int block = blocks.of_columns[columns_[i]];
      int count = 0;
      for_entries(i, [&](std::int64_t k, int j) {
        if (blocks.of_columns[j] != block) return;
        is_inside_[k] = true;
        ++count;
      });
      own.offsets[row + 1] = own.offsets[row] + count;
      outside_.offsets[i + 1] = outside_.offsets[i] + a.length(rows_[i]) - count;
    }
    own.columns = Buffer<int>(own.offsets[own.cols]);
    own.values = Buffer<W>(own.columns.size(), W{});
  }
  outside_.columns = Buffer<int>(outside_.offsets[a.rows]);
  outside_.values = Buffer<W>(outside_.columns.size());
  int* outer = outside_.columns.data();
  for (Piece& piece : pieces_) {
    int* inner = piece.entries.columns.data();
    for (int i = piece.begin; i < piece.begin + piece.entries.cols; ++i) {
      for_entries(i, [&](std::int64_t k, int j) {
        is_inside_[k] ? * inner++ = places[j] - piece.begin : * outer++ = places[j];
      });
    }
  }
}

template <Scalar W>
FactorCost BlockTriangular<W>::foreseen(Precision precision, const Team& team) const {
  const auto rows = static_cast<double>(rows_.size());
  const auto entries = static_cast<double>(is_inside_.size());
  FactorCost all{
      .entries = static_cast<double>(outside_.values.size()),
      .cycles = tuning::kSimplicialCycles.of(entries, 0),
      .bytes = entries * (sizeof(W) + sizeof(int)) + rows * (sizeof(Pivot<W>) + sizeof(W))};
  for (const Piece& piece : pieces_) {
    const FactorCost own = piece.factors->foreseen(precision, team);
    all = {all.entries + own.entries, all.operations + own.operations, all.cycles + own.cycles,
           all.bytes + own.bytes, std::max(all.ordering, own.ordering)};
  }
  return all;
}

template <Scalar W>
void BlockTriangular<W>::take_values(Piece& piece, const ScaledRows<W>& a, const Team& team) {
  for_rows(piece.rows(), team, [&](std::int64_t first, std::int64_t end) {
    W* inner = piece.entries.values.data() + piece.entries.offsets[first];
    W* outer = outside_.values.data() + outside_.offsets[piece.begin + first];
    for (const int row : std::span(rows_).subspan(piece.begin + first, end - first)) {
      for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
        *(is_inside_[k] ? inner : outer)++ = a.scaled(row, k);
    }
  });
}

// Threads share out the quick pieces, and work together on each of the others.
template <Scalar W>
void BlockTriangular<W>::compute(const ScaledRows<W>& a, const NumericOptions& options) {
  if (this->pivots_.empty()) this->pivots_ = Buffer<Pivot<W>>(a.rows);
  const auto factor = [&](Piece& piece, const NumericOptions& own) {
    take_values(piece, a, own.team);
    piece.factors->compute({piece.rows(), ones_.data(), ones_.data()}, own);
    std::ranges::transform(piece.factors->pivots(), this->pivots_.begin() + piece.begin,
                           [&](const Pivot<W>& pivot) -> Pivot<W> {
                             return {pivot.value, rows_[piece.begin + pivot.row],
                                     columns_[piece.begin + pivot.column]};
                           });
  };
  const auto is_quick = [](const Piece& piece) { return piece.cycles < tuning::kCheckpointCycles; };
  double quick = 0;
  double slow = 0;
  for (const Piece& piece : pieces_) (is_quick(piece) ? quick : slow) += piece.cycles;

  NumericOptions own{Team(1), options.precision, options.pivoting, options.on_growth};
  options.team.sized_for(static_cast<std::int64_t>(quick))
      .for_each(std::ssize(pieces_), [&](std::int64_t k) {
        if (is_quick(pieces_[k])) factor(pieces_[k], own);
      });
  own.team = options.team;
  for (double done = quick; Piece & piece : pieces_) {
    if (is_quick(piece)) continue;
    own.on_progress = [&](double share) {
      if (options.on_progress) options.on_progress((done + share * piece.cycles) / (quick + slow));
    };
    factor(piece, own);
    done += piece.cycles;
  }
}

template <Scalar W>
void BlockTriangular<W>::solve_block(const Range& block, const Block<W>& y, Trans trans,
                                     const Team& team) const {
  const Factors<W>& factors = *pieces_[block.piece].factors;
  if (block.piece > 0)
    return factors.solve(y.cols_in(block.begin, block.end), trans, Sweeps::both, team);
  thread_local std::array<W, tuning::kMostSmallBlockRows> work;
  for (int v = 0; v < y.rows; ++v) {
    static_cast<const SimplicialLu<W>&>(factors).solve_steps(block.begin, block.end, y.data + v,
                                                             y.stride, trans, work.data());
  }
}

template <Scalar W>
void BlockTriangular<W>::subtract_outside(const Range& block, const Block<W>& y,
                                          Trans trans) const {
  const bool is_plain = trans == Trans::none;
  for (int i = block.begin; i < block.end; ++i) {
    for (auto k = outside_.offsets[i]; k < outside_.offsets[i + 1]; ++k) {
      W* const to = y.column(is_plain ? i : outside_.columns[k]);
      const W* const from = y.column(is_plain ? outside_.columns[k] : i);
      for (int v = 0; v < y.rows; ++v) to[v] -= times(outside_.values[k], from[v]);
    }
  }
}

template <Scalar W>
void BlockTriangular<W>::solve(const Block<W>& x, Trans trans, Sweeps /*sweeps*/,
                               const Team& team) const {
  const bool is_plain = trans == Trans::none;
  auto held = work_space_.borrow(std::int64_t{x.rows} * x.cols);
  const Block<W> y{held.data(), x.rows, x.cols, x.rows};
  const auto for_values = [&](const Buffer<int>& order, const auto& visit) {
    team.sized_for(4 * x.stride * x.cols)
        .for_ranges(x.cols, tuning::kRhsPermuteGrain, [&](std::int64_t i, std::int64_t end) {
          for (; i < end; ++i) {
            for (int v = 0; v < x.rows; ++v) visit(y(v, i), x(v, order[i]));
          }
        });
  };
  for_values(is_plain ? rows_ : columns_, [](W& own, W given) { own = given; });
  for (std::size_t k = 0; k < blocks_.size(); ++k) {
    const Range& block = blocks_[is_plain ? k : blocks_.size() - 1 - k];
    if (is_plain) subtract_outside(block, y, trans);
    solve_block(block, y, trans, team);
    if (!is_plain) subtract_outside(block, y, trans);
  }
  for_values(is_plain ? columns_ : rows_, [](W own, W& given) { given = own; });
}

TREADLE_INSTANTIATE_WIDE_CLASS(BlockTriangular);

}  // namespace treadle::detail
