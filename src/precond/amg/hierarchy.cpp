#include "precond/amg/hierarchy.hpp"

#include <fmt/core.h>

#include "core/supervision.hpp"
#include "precond/amg/coarsest.hpp"
#include "precond/amg/galerkin.hpp"
#include "precond/amg/upwind.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

// A level with more rows than this share of the one above is not worth having.
constexpr double kLeastShrink = 0.8;
// Shares of a row's largest coupling: from which nodes are grouped, and from which P is smoothed.
constexpr double kStrongShare = 0.1;
constexpr double kSmoothedShare = 0.25;
// Over the largest eigenvalue. The textbook's 4/3 is for an exact one, and ours is an upper bound.
constexpr double kProlongatorDamping = 1.4;
// Smoothing the prolongator of a finest level this large costs more than the iterations it saves.
constexpr std::int64_t kLeastPlainRows = 50'000;
constexpr ChebyshevShape kSmoother{.degree = 2, .range = 6};
// A level is visited twice if the one above has this many times its entries. That keeps the number
// of iterations from growing with the depth.
constexpr std::int64_t kCheapLevel = 4;

}  // namespace

template <Scalar L>
Hierarchy<L>::Hierarchy(const Finest& a, NearNull<W> near_null, bool hermitian, const Team& team)
    : hermitian_(hermitian), team_(team) {
  Csr<W> coarse;
  for (Finest now = a;; now = {rows_of(coarse), a.scale, nullptr}) {
    Level& level = levels_.emplace_back();
    load(level, now);
    Supervision::checkpoint();
    coarsen(level, now.rows, near_null);
    Supervision::checkpoint();
    if (!level.transfer) {
      invert(level, now);
      break;
    }
    coarse = coarse_matrix(level, now.rows);
  }
}

template <Scalar L>
void Hierarchy<L>::refresh(const Finest& a) {
  Csr<W> coarse;
  Finest now = a;
  for (Level& level : levels_) {
    load(level, now);
    level.coarse_factor = 1;
    if (!level.transfer) return invert(level, now);
    coarse = coarse_matrix(level, now.rows);
    now = {rows_of(coarse), a.scale, nullptr};
  }
}

template <Scalar L>
void Hierarchy<L>::refresh_finest(const Finest& a, double growth) {
  load(levels_.front(), a);
  if (levels_.size() == 1) invert(levels_.front(), a);
  levels_.front().coarse_factor = static_cast<Real<L>>(1 / growth);
}

template <Scalar L>
void Hierarchy<L>::load(Level& level, const Finest& a) const {
  const Converted<L> stored(a.rows, team_, a.scale);
  level.a = a.matrix ? a.matrix : &MatrixAccess<L>::store(level.own, stored.rows(), team_);
  level.smoother = std::make_unique<Chebyshev<L>>(
      Target<L>{stored.rows(), *level.a, hermitian_, team_}, kSmoother);
  if (&level == &levels_.front()) level.patches = Patches<L>(a.rows, a.scale, team_);
}

template <Scalar L>
void Hierarchy<L>::invert(Level& level, const Finest& a) const {
  level.inverse = invert_coarsest<L>(a.rows, a.scale, hermitian_, team_);
}

template <Scalar L>
void Hierarchy<L>::coarsen(Level& level, const Rows<W>& a, NearNull<W>& near_null) const {
  if (a.rows <= kMostDenseRows) return;
  const bool constants = near_null.vectors.empty();
  const Aggregates aggregates =
      aggregate(couplings_of(a, near_null.block, team_), kStrongShare, team_);
  level.coarse_block =
      constants ? near_null.block : static_cast<int>(near_null.vectors.size() / a.rows);
  const auto coarse_rows = static_cast<double>(aggregates.count * level.coarse_block);
  if (coarse_rows == 0 || coarse_rows > kLeastShrink * static_cast<double>(a.rows)) return;

  if (constants && levels_.size() == 1 && a.rows >= kLeastPlainRows) {
    level.transfer = plain_transfer<L>(aggregates, near_null.block, team_);
    return;
  }
  const Smoothing smoothing{.damping = kProlongatorDamping / level.smoother->top(),
                            .least_share = constants && near_null.block == 1 ? kSmoothedShare : 0};
  const Csr<W> tentative = tentative_prolongator(aggregates, near_null, team_);
  level.transfer =
      transfer_by(smoothed_prolongator<L>(a, rows_of(tentative), smoothing, team_), team_);
}

template <Scalar L>
auto Hierarchy<L>::coarse_matrix(const Level& level, const Rows<W>& a) const -> Csr<W> {
  Csr<W> coarse = level.transfer->project(a);
  if (hermitian_) return coarse;
  return upwinded(rows_of(coarse), level.coarse_block, team_);
}

template <Scalar L>
void Hierarchy<L>::cycle(std::size_t depth, const L* r, L* x, Start start) const {
  const Level& level = levels_[depth];
  const HostSpace<L>& space = level.smoother->space();
  if (level.inverse) return level.inverse->apply(r, x);

  start == Start::zero ? level.smoother->apply(r, x) : level.smoother->improve(r, x);
  level.patches.relax(r, x, Sweep::down);
  if (level.transfer) {
    const Level& next = levels_[depth + 1];
    auto coarse_r = next.smoother->space().vector();
    auto coarse_x = next.smoother->space().vector();
    {
      auto image = space.vector();
      product(*level.a, x, image.data());
      level.transfer->restrict_rest(r, image.data(), coarse_r.data());
    }
    cycle(depth + 1, coarse_r.data(), coarse_x.data(), Start::zero);
    if (next.transfer && kCheapLevel * next.a->nonzeros() <= level.a->nonzeros()) {
      cycle(depth + 1, coarse_r.data(), coarse_x.data(), Start::given);
    }
    level.transfer->correct(coarse_x.data(), level.coarse_factor, x);
  }
  level.patches.relax(r, x, Sweep::up);
  level.smoother->improve(r, x);
}

template <Scalar L>
std::string Hierarchy<L>::describe() const {
  const char* const precision = kIsSingle<L> ? "single" : "double";
  if (levels_.size() == 1)
    return fmt::format("Multigrid has one level, in {} precision", precision);
  std::string sizes;
  for (const Level& level : levels_) {
    sizes += fmt::format("{}{}", sizes.empty() ? "" : ", ", level.a->rows());
  }
  return fmt::format("Multigrid has {} levels in {} precision, of {} rows", levels_.size(),
                     precision, sizes);
}

#define TREADLE_INSTANTIATE(L) template class Hierarchy<L>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
