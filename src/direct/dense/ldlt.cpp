// Threshold pivoting for a symmetric front, with the tests of Duff and Reid.
#include <optional>
#include <utility>

#include <treadle/core/buffer.hpp>

#include "direct/dense/front.hpp"

namespace treadle::detail {
namespace {

template <Scalar F>
class LdltSteps {
 public:
  LdltSteps(const Front<F>& front, const Pivoting& rule, const Real<F>* entries, const Team& team)
      : front_(front), a_(front.halves[0]), rule_(rule), entries_(entries), team_(team) {}

  int factor_strip(int done, int end) {
    for (int j = done; j < end; j = std::max(j + 1, done)) {
      if (front_.symmetry == Symmetry::definite) {
        eliminate_one(done++, end,
                      checked_pivot(std::real(a_(j, j)), entries_[j], j, rule_.remedy));
      } else if (const std::optional<Choice> pivot = choose(j, done, end)) {
        const int first = std::exchange(done, bring_forward(*pivot, done));
        if (pivot->is_null) std::fill(&a_(first, first), &a_(a_.rows, first), F{});
        done == first + 1 ? eliminate_one(first, end, diagonal(first)) : eliminate_two(first, end);
      }
    }
    return done;
  }

  void update(int begin, int end, int left, int right) {
    if (begin == end) return;
    const TiledWork shape{a_.rows - left, right - left, Uplo::lower, gemm_cycles<F>(end - begin)};
    for_tiles(shape, team_, [&](const Tile& within) {
      const Tile tile{left + within.top, left + within.bottom, left + within.left,
                      left + within.right};
      subtract_ldlt(front_, begin, end, tile, tile.of(a_), Beta::one);
    });
  }

  void swap(int i, int j) {
    if (i == j) return;
    if (i > j) std::swap(i, j);
    std::swap(front_.names[0][i], front_.names[0][j]);
    for (int k = 0; k < i; ++k) std::swap(a_(i, k), a_(j, k));
    std::swap(a_(i, i), a_(j, j));
    for (int k = i + 1; k < j; ++k) a_(k, i) = mirror(std::exchange(a_(j, k), mirror(a_(k, i))));
    a_(j, i) = mirror(a_(j, i));
    std::swap_ranges(&a_(j + 1, i), &a_(a_.rows, i), &a_(j + 1, j));
  }

  /// Moves up the columns that would now pass, each pair side by side. Returns where they end.
  int gather_pivots(int done) {
    int ready = done;
    for (int j = done; j < a_.cols; j = std::max(j + 1, ready)) {
      if (const auto pivot = choose(j, done, a_.cols, ready)) ready = bring_forward(*pivot, ready);
    }
    return ready;
  }

 private:
  using W = Wide<F>;

  struct Choice {
    int column;
    int partner = -1;
    bool is_null = false;
  };

  F mirror(F value) const { return mirrored(value, front_.symmetry); }
  F entry(int i, int j) const { return i >= j ? a_(i, j) : mirror(a_(j, i)); }
  F diagonal(int j) const {
    return front_.symmetry == Symmetry::symmetric ? a_(j, j) : F(std::real(a_(j, j)));
  }
  PairPivot<W> pair_of(int j, int k) const {
    return {diagonal(j), entry(k, j), diagonal(k), front_.symmetry};
  }

  /// Of column j, off the diagonal and below the pivots that are `done`.
  double largest(int j, int done) const {
    Real<F> most = front_.largest(kernels_, rule_, j, j + 1);
    for (int k = done; k < j; ++k) most = std::max(most, max_norm(a_(j, k)));
    return most;
  }

  /// A pivot for column j. A partner comes from the columns before `end`, and not before `free`.
  std::optional<Choice> choose(int j, int done, int end, int free = 0) const {
    const double own = max_norm(diagonal(j));
    const double others = largest(j, done);
    if (std::max(own, others) <= tuning::kNullPivot) return Choice{.column = j, .is_null = true};
    if (own >= rule_.threshold * others) return Choice{j};

    int partner = -1;
    double off = 0;
    for (int k = std::max(done, free); k < end; ++k) {
      if (k == j || max_norm(entry(k, j)) <= off) continue;
      off = max_norm(entry(k, j));
      partner = k;
    }
    if (partner < 0) return std::nullopt;
    const double determinant = max_norm(pair_of(j, partner).determinant());
    const double second = max_norm(diagonal(partner));
    const double seconds_others = largest(partner, done);
    const double most =
        std::max(second * others + off * seconds_others, off * others + own * seconds_others);
    const bool cancels = determinant < std::max(own * second, off * off) / 2;
    if (cancels || !(determinant > rule_.threshold * most)) return std::nullopt;
    return Choice{j, partner};
  }

  /// Returns where the pivot ends.
  int bring_forward(const Choice& pivot, int to) {
    swap(to, pivot.column);
    if (pivot.partner < 0) return to + 1;
    swap(to + 1, pivot.partner == to ? pivot.column : pivot.partner);
    return to + 2;
  }

  std::array<F, kStrip> row_of(int p, int left, int end) const {
    std::array<F, kStrip> row{};
    for (int j = left; j < end; ++j) row[j - left] = mirror(a_(j, p));
    return row;
  }

  void eliminate_one(int p, int end, F pivot) {
    front_.diagonal[p] = pivot;
    front_.subdiagonal[p] = F{};
    if (pivot == F{}) return;
    kernels_.eliminate(a_.column(p), reciprocal(pivot), a_.cols_in(p + 1, end),
                       row_of(p, p + 1, end).data(), p + 1);
  }

  void eliminate_two(int p, int end) {
    const PairPivot<W> inverse = pair_of(p, p + 1).inverse();
    const std::array rows{row_of(p, p + 2, end), row_of(p + 1, p + 2, end)};
    front_.diagonal[p] = diagonal(p);
    front_.diagonal[p + 1] = diagonal(p + 1);
    front_.subdiagonal[p] = std::exchange(a_(p + 1, p), F{});
    front_.subdiagonal[p + 1] = F{};
    const std::array by{F(inverse.first), F(inverse.off), mirror(F(inverse.off)),
                        F(inverse.second)};
    F* __restrict const first = a_.column(p);
    F* __restrict const second = a_.column(p + 1);
    for (int i = p + 2, rows_end = a_.rows; i < rows_end; ++i) {
      const F given = first[i];
      first[i] = times(given, by[0]) + times(second[i], by[1]);
      second[i] = times(given, by[2]) + times(second[i], by[3]);
    }
    for (int k = 0; k < 2; ++k)
      kernels_.eliminate(a_.column(p + k), F{1}, a_.cols_in(p + 2, end), rows[k].data(), p + 2);
  }

  const Front<F>& front_;
  Block<F> a_;
  const Pivoting& rule_;
  const Real<F>* entries_;
  const Team& team_;
  const ColumnKernels<F>& kernels_ = column_kernels<F>();
};

/// to = the transpose of D L', for the rows of L from `top` on and its columns from `begin` on.
template <Scalar F>
void weigh_by_pivots(const Front<F>& front, int top, int begin, const Block<F>& to) {
  const Symmetry symmetry = front.symmetry;
  const int rows = to.rows;
  for (int p = begin; p < begin + to.cols; ++p) {
    F* __restrict const weighed = to.column(p - begin);
    const F* const own = &front.halves[0](top, p);
    const F pivot = front.diagonal[p];
    for (int i = 0; i < rows; ++i) weighed[i] = times(pivot, mirrored(own[i], symmetry));
    const bool is_first = front.subdiagonal[p] != F{};
    if (!is_first && (p == 0 || front.subdiagonal[p - 1] == F{})) continue;
    const F off = is_first ? mirrored(front.subdiagonal[p], symmetry) : front.subdiagonal[p - 1];
    const F* const other = &front.halves[0](top, is_first ? p + 1 : p - 1);
    for (int i = 0; i < rows; ++i) weighed[i] += times(off, mirrored(other[i], symmetry));
  }
}

}  // namespace

template <Scalar F>
void subtract_ldlt(const Front<F>& front, int begin, int end, const Tile& tile, const Block<F>& c,
                   Beta beta) {
  constexpr int kDepth = tuning::kGemmKc / (kIsComplex<F> ? 2 : 1);
  thread_local Buffer<F> space(tuning::kTileColumns * kDepth + kBlockPadding, F{});
  for (auto steps = std::max<std::int64_t>(1, ceil_div(end - begin, kDepth)); steps > 0; --steps) {
    const auto depth = static_cast<int>((end - begin) / steps);
    const Block<F> weighed{space.data(), c.cols, depth, whole_lines<F>(c.cols)};
    weigh_by_pivots(front, tile.left, begin, weighed);
    gemm<F>({front.halves[0].rows_in(tile.top, tile.bottom).cols_in(begin, begin + depth), weighed,
             tile.top == tile.left ? Uplo::lower : Uplo::full},
            c, std::exchange(beta, Beta::one));
    begin += depth;
  }
}

template <Scalar F>
int factor_ldlt(const Front<F>& front, const Pivoting& rule, const Real<F>* entries,
                const Team& team) {
  LdltSteps<F> steps(front, rule, entries, team);
  int done = eliminate_columns(steps, 0, front.summed());
  for (int before = -1; before < done && done < front.summed();) {
    const int ready = steps.gather_pivots(done);
    before = std::exchange(done, eliminate_columns(steps, done, ready));
    steps.update(before, done, ready, front.summed());
  }
  return done;
}

TREADLE_INSTANTIATE_FUNCTION(subtract_ldlt);
TREADLE_INSTANTIATE_FUNCTION(factor_ldlt);

}  // namespace treadle::detail
