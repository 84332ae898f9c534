#pragma once

#include <cstdint>
#include <type_traits>

#include "precond/amg/levels.hpp"
#include "precond/amg/multicolour.hpp"
#include "precond/chebyshev.hpp"

namespace treadle::detail {

enum class Start : std::uint8_t { zero, given };

/// A Chebyshev polynomial and the level's patches. Any smoother has this constructor and these two
/// calls, of which the second is the adjoint of the first, so that a cycle is symmetric.
template <class Backend, Scalar L>
class ChebyshevSmoother {
 public:
  /// Borrows its arguments. `a` is the level's matrix on the back end.
  ChebyshevSmoother(const SpaceOf<Backend, L>& space, const Operator<L>& a, const Level<L>& level)
      : polynomial_(space, a, level.spectrum, tuning::kChebyshevSmoother),
        patches_(patches_on(space, level.patches)) {}

  void presmooth(const L* r, L* x, Start start) const {
    start == Start::zero ? polynomial_.from_zero(r, x) : polynomial_.improve(r, x);
    patches_.relax(r, x, Sweep::down);
  }

  void postsmooth(const L* r, L* x) const {
    patches_.relax(r, x, Sweep::up);
    polynomial_.improve(r, x);
  }

 private:
  using PatchesOn =
      std::conditional_t<Backend::kIsHost, const Patches<L>&, MulticolourPatches<Backend, L>>;

  static PatchesOn patches_on(const SpaceOf<Backend, L>& space, const Patches<L>& patches) {
    if constexpr (Backend::kIsHost) {
      return patches;  // NOLINT(*-const-ref-from-parameter): the level's own
    } else {
      return {space, patches.coloured()};
    }
  }

  ChebyshevIteration<Backend, L> polynomial_;
  PatchesOn patches_;
};

}  // namespace treadle::detail
