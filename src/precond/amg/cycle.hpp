#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "precond/amg/level_rules.hpp"
#include "precond/amg/smoother.hpp"

namespace treadle::detail {

/// One V-cycle from x = 0, which becomes a W-cycle on levels that are cheap. It borrows the levels.
template <class Backend, Scalar L, class Smoother = ChebyshevSmoother<Backend, L>>
class MultigridCycle final : public Operator<L> {
 public:
  MultigridCycle(const Backend& backend, const Levels<L>& levels)
      : Operator<L>(levels.front().a->rows(), levels.front().a->cols()) {
    SecondVisits second_visits(levels.front().entries);
    for (const Level<L>& level : levels) {
      Grid& grid = grids_.emplace_back(backend, level);
      grid.is_visited_twice = grid.p && second_visits.includes(level.entries);
    }
  }

  void apply(const L* r, L* x) const override { visit(0, r, x, Start::zero); }

  const SpaceOf<Backend, L>& space() const { return grids_.front().space; }

 private:
  using Shared = std::shared_ptr<const Operator<L>>;

  /// A level on the back end.
  struct Grid {
    Grid(const Backend& backend, const Level<L>& on_host)
        : level(on_host),
          space(level.map, backend),
          a(mirror(backend, level.a)),
          p(mirror(backend, level.transfer.p.get())),
          smoother(space, *a, level) {}

    const Level<L>& level;
    SpaceOf<Backend, L> space;
    Shared a;
    Shared p;
    Smoother smoother;
    bool is_visited_twice = false;
  };

  /// The host borrows its own operator, and a device makes one from the entries.
  template <class HostOperator>
  static Shared mirror(const Backend& backend, const HostOperator* op) {
    if (Backend::kIsHost || !op) return Shared(Shared(), op);
    return backend.make_operator(op->entries());
  }

  void visit(std::size_t depth, const L* r, L* x, Start start) const {
    const Grid& fine = grids_[depth];
    if (fine.level.solver) return solve_on_host(fine, r, x);
    fine.smoother.presmooth(r, x, start);
    if (fine.p) {
      const Grid& coarse = grids_[depth + 1];
      auto coarse_r = coarse.space.vector();
      auto coarse_x = coarse.space.vector();
      restrict_residual(fine, r, x, coarse_r.data());
      visit(depth + 1, coarse_r.data(), coarse_x.data(), Start::zero);
      if (coarse.is_visited_twice) visit(depth + 1, coarse_r.data(), coarse_x.data(), Start::given);
      fine.p->apply_add(fine.level.transfer.p->overcorrection() * fine.level.coarse_factor,
                        coarse_x.data(), x);
    }
    fine.smoother.postsmooth(r, x);
  }

  /// coarse = R (r - A x)
  static void restrict_residual(const Grid& grid, const L* r, const L* x, L* coarse) {
    auto rest = grid.space.vector();
    grid.a->apply(x, rest.data());
    grid.space.run(steps::Residual<L>{rest.data(), r});
    grid.p->apply_adjoint(rest.data(), coarse);
  }

  static void solve_on_host(const Grid& grid, const L* r, L* x) {
    Buffer<L> held;
    const L* const b = grid.space.to_host(r, held);
    grid.space.from_host(x, [&](L* values) { grid.level.solver->apply(b, values); });
  }

  std::deque<Grid> grids_;  // a deque, because a smoother refers to its grid's space
};

}  // namespace treadle::detail
