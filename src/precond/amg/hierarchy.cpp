#include "precond/amg/hierarchy.hpp"

#include <fmt/core.h>

#include "direct/dense_inverse.hpp"
#include "precond/amg/galerkin.hpp"
#include "precond/amg/tune.hpp"
#include "sparse/assemble.hpp"
#include "sparse/transpose.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kMostDenseRows = 120;
// In the dense inverse, smaller pivots are taken for the null space.
constexpr double kNullPivot = 1e-11;
// A level with more rows than this share of the one above is not worth having.
constexpr double kLeastShrink = 0.8;
// A level is visited twice if the one above has this many times its entries. That keeps the number
// of iterations from growing with the depth.
const double kCheapLevel = tune("CHEAP", 4);

}  // namespace

template <Scalar L>
Hierarchy<L>::Hierarchy(const Finest& a, NearNull<W> near_null, const Team& team) : team_(team) {
  Csr<W> coarse;
  for (Finest now = a;; now = {rows_of(coarse), a.scale, nullptr}) {
    Level& level = levels_.emplace_back();
    load(level, now);
    if (!coarsen(level, now.rows, near_null)) break;
    coarse = galerkin_product(rows_of(level.down->entries), now.rows, rows_of(level.up->entries), team_);
    tick("rap");
  }
}

template <Scalar L>
void Hierarchy<L>::refresh(const Finest& a) {
  Csr<W> coarse;
  Finest now = a;
  for (Level& level : levels_) {
    load(level, now);
    if (!level.down) break;
    coarse = galerkin_product(rows_of(level.down->entries), now.rows, rows_of(level.up->entries), team_);
    now = {rows_of(coarse), a.scale, nullptr};
    tick("rap");
  }
}

template <Scalar L>
void Hierarchy<L>::load(Level& level, const Finest& a) const {
  tick("before");
  const Converted<L> stored(a.rows, team_, a.scale);
  if (level.own) {
    MatrixAccess<L>::update(*level.own, stored.rows());
  } else if (!a.matrix) {
    level.own = MatrixAccess<L>::make(stored.rows(), team_);
  }
  tick("matrix");
  level.a = level.own ? &*level.own : a.matrix;
  level.smoother = std::make_unique<Chebyshev<L>>(Target<L>{stored.rows(), *level.a, true, team_},
     ChebyshevShape{int(&level == &levels_[0] ? tune("DEG0", 2) : tune("DEG", 2)), tune("RANGE", 6)});
  tick("smoother");

  if (a.rows.rows > kMostDenseRows) return;
  const auto size = static_cast<int>(a.rows.rows);
  level.inverse.resize(size * size);
  for (int k = 0; k < size * size; ++k) {
    level.inverse[k] = value_at(a.rows, k / size, k % size) * a.scale;
  }
  invert_dense<W>(level.inverse, size, kNullPivot);
}

template <Scalar L>
bool Hierarchy<L>::coarsen(Level& level, const Rows<W>& a, NearNull<W>& near_null) const {
  if (a.rows <= kMostDenseRows) return false;
  const bool only_constants = near_null.block == 1 && near_null.vectors.empty();
  const bool top = levels_.size() == 1;
  const Aggregates aggregates = [&] { auto c = couplings_of(a, near_null.block, team_); tick("couplings"); return aggregate(c, top ? tune("TH0", 0.1) : tune("TH", 0.05), team_);}();
  tick("aggregate");
  if (aggregates.count == 0) return false;
  const Csr<W> tentative = tentative_prolongator(aggregates, near_null, team_);
  if (static_cast<double>(tentative.cols()) > kLeastShrink * static_cast<double>(a.rows)) return false;
  tick("tentative");

  const Smoothing smoothing{.damping = tune("OMEGA", 1.4) / level.smoother->top(),
                            .least_share = only_constants ? top ? tune("F0", 0.1) : tune("F", 0.05) : 0};
  Csr<L> p = smoothed_prolongator<L>(a, rows_of(tentative), smoothing, team_);
  tick("p");
  Csr<L> r = adjoint(rows_of(p), team_);
  tick("transpose");
  level.down = std::make_unique<Transfer>(std::move(r), team_);
  level.up = std::make_unique<Transfer>(std::move(p), team_);
  tick("transfers");
  if (tune("TICK", 0) > 0 && a.rows > 20000) std::fprintf(stderr, "\n[n %ld nnz %ld %s top %.2f P %ld %s %s]\n", a.rows, a.nonzeros(), level.a->format().c_str(), level.smoother->top(), level.up->matrix.nonzeros(), level.up->matrix.format().c_str(), level.down->matrix.format().c_str());
  return true;
}

template <Scalar L>
void Hierarchy<L>::cycle(std::size_t depth, const L* r, L* x, Start start) const {
  const Level& level = levels_[depth];
  const HostSpace<L>& space = level.smoother->space();
  if (!level.inverse.empty()) {
    for (std::int64_t i = 0, size = space.size(); i < size; ++i) {
      W sum{};
      for (std::int64_t j = 0; j < size; ++j) sum += level.inverse[i * size + j] * W(r[j]);
      x[i] = static_cast<L>(sum);
    }
    return;
  }

  if (start == Start::zero) {
    level.smoother->apply(r, x);
  } else {
    level.smoother->improve(r, x);
  }
  if (level.down) {
    const Level& next = levels_[depth + 1];
    auto coarse_r = next.smoother->space().vector();
    auto coarse_x = next.smoother->space().vector();
    {
      auto rest = space.vector();
      product(*level.a, x, rest.data());
      space.run([r, y = rest.data()](std::int64_t i) { y[i] = r[i] - y[i]; });
      product(level.down->matrix, rest.data(), coarse_r.data());
    }
    cycle(depth + 1, coarse_r.data(), coarse_x.data(), Start::zero);
    if (next.down && kCheapLevel * next.a->nonzeros() <= level.a->nonzeros()) {
      cycle(depth + 1, coarse_r.data(), coarse_x.data(), Start::given);
    }
    product(level.up->matrix, coarse_x.data(), x, L{1}, L{1});
  }
  level.smoother->improve(r, x);
}

template <Scalar L>
std::string Hierarchy<L>::describe() const {
  std::string sizes;
  for (const Level& level : levels_) {
    sizes += fmt::format("{}{}", sizes.empty() ? "" : ", ", level.a->rows());
  }
  return fmt::format("{} level{} in {} precision, of {} rows", levels_.size(),
                     levels_.size() == 1 ? "" : "s", kIsSingle<L> ? "single" : "double", sizes);
}

#define TREADLE_INSTANTIATE(L) template class Hierarchy<L>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
