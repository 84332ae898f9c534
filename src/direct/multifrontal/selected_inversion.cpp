// Takahashi's recurrence, from the roots down. With Z the inverse at a front's later rows and
// columns, the inverse at all of them is inv(U) diag(inv(D), Z) inv(L): two back substitutions.
#include <algorithm>
#include <ranges>

#include "core/supervision.hpp"
#include "direct/dense/tiles.hpp"
#include "direct/multifrontal/multifrontal.hpp"
#include "direct/multifrontal/schedule.hpp"

namespace treadle::detail {
namespace {

template <Scalar W>
class Inverter {
 public:
  /// `inherited[s]` is the inverse at the columns and rows that front s did not eliminate.
  Inverter(const FrontalFactors<W>& factors, std::vector<Buffer<W>>& inherited, W* diagonal)
      : factors_(factors), tree_(*factors.tree), inherited_(inherited), diagonal_(diagonal) {}

  void invert(int s, const Team& team) {
    const FactoredFront<W>& front = factors_.fronts[s];
    const int height = front.height();
    const int pivots = front.pivots();
    const std::int64_t stride = whole_lines<W>(height);
    Buffer<W> values(stride * height + kBlockPadding, W{});
    const Block<W> z{values.data(), height, height, stride};

    // It starts as the transpose, and is conjugated where the stored U is that of L.
    for (int j = 0; j < pivots; ++j) z(j, j) = 1;
    factors_.divide(front, z.rows_in(0, pivots));
    const Buffer<W> rest = std::move(inherited_[s]);
    for (int j = pivots, next = 0; j < height; ++j, ++next) {
      const W* const column = rest.data() + std::int64_t{next} * (height - pivots);
      for (int i = pivots; i < height; ++i) z(j, i) = column[i - pivots];
    }
    mirror(z);
    substitute(front.halves[1], z, team);
    mirror(z);
    for (int j = 0; j < height; ++j) {
      for (int i = j + 1; i < height; ++i) std::swap(z(i, j), z(j, i));
    }
    substitute(front.halves[0], z, team);
    hand_down(s, z);
  }

 private:
  void mirror(const Block<W>& z) const {
    for (int j = 0; kIsComplex<W> && j < z.cols; ++j) {
      for (int i = 0; i < z.rows; ++i) z(i, j) = mirrored(z(i, j), factors_.symmetry);
    }
  }

  void substitute(const Trapezoid<W>& half, const Block<W>& z, const Team& team) const {
    constexpr int kBand = 48;
    for_bands(
        z.rows, kBand, gemm_cycles<W>(half.cols) * z.rows * z.rows, team,
        [&](int top, int bottom) { half.backward(z.rows_in(top, bottom), column_kernels<W>()); });
  }

  /// The rows of z belong to the columns of the front, and its columns to the rows.
  void hand_down(int s, const Block<W>& z) {
    const auto for_names = [&](int of, int side, int first, const auto& visit) {
      const FactoredFront<W>& front = factors_.fronts[of];
      for (int k = first; k < front.summed; ++k) visit(front.names[side][k]);
      for (const int name : tree_.rows_below(tree_.supernodes.list[of])) visit(name);
    };
    for (const int side : {0, 1}) {
      int place = 0;
      for_names(s, side, 0, [&](int name) { places_[side][name] = place++; });
    }
    const Supernode& node = tree_.supernodes.list[s];
    for (int name = node.first; name < node.end(); ++name)
      diagonal_[tree_.order[name]] = z(places_[1][name], places_[0][name]);
    tree_.supernodes.for_children(s, [&](int child) {
      const int pivots = factors_.fronts[child].pivots();
      const std::int64_t size = factors_.fronts[child].height() - pivots;
      inherited_[child] = Buffer<W>(size * size);
      W* next = inherited_[child].data();
      for_names(child, 0, pivots, [&](int row) {
        const W* const from = z.column(places_[0][row]);
        for_names(child, 1, pivots, [&](int column) { *next++ = from[places_[1][column]]; });
      });
    });
  }

  const FrontalFactors<W>& factors_;
  const AssemblyTree& tree_;
  std::vector<Buffer<W>>& inherited_;
  W* diagonal_;
  std::array<Buffer<int>, 2> places_{Buffer<int>(tree_.columns()), Buffer<int>(tree_.columns())};
};

}  // namespace

template <Scalar W>
void invert_selected(const FrontalFactors<W>& factors, W* diagonal, const Team& whole_team) {
  const Supernodes& supernodes = factors.tree->supernodes;
  const Team team =
      whole_team.one_a_processor().sized_for(static_cast<std::int64_t>(supernodes.cycles));
  std::vector<Buffer<W>> inherited(supernodes.size());
  const std::vector<Wave> waves = plan_waves(supernodes, team.size());
  for (const Wave& wave : std::views::reverse(waves)) {
    Inverter<W> together(factors, inherited, diagonal);
    for (const int s : std::views::reverse(wave.upper)) together.invert(s, team);
    team.as_they_come(std::ssize(wave.tasks), [&](std::int64_t k) {
      Supervision::checkpoint();
      Inverter<W> alone(factors, inherited, diagonal);
      for (int s = wave.tasks[k].end; s-- > wave.tasks[k].begin;) alone.invert(s, Team(1));
    });
  }
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(invert_selected);

}  // namespace treadle::detail
