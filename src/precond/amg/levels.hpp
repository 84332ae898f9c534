// The set-up of multigrid. It returns plain levels, which cycle.hpp applies on any back end.
// On several ranks all calls are collective, and each level is one matrix across them.
#pragma once

#include <functional>
#include <vector>

#include "precond/amg/patches.hpp"
#include "precond/amg/prolongator.hpp"
#include "precond/amg/tentative.hpp"
#include "precond/spectrum.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {

/// The way from a level to the next.
template <Scalar L>
struct Transfer {
  AnyProlongator<L> p;   ///< null where coarsening ends
  int coarse_block = 1;  ///< the unknowns of a node on the next level
};

/// Called for each level in turn, from the finest on. `radius` is that of D^-1 A. It replaces
/// `near_null` by that of the next level.
template <Scalar L>
using Coarsening = std::function<Transfer<L>(const DistCsr<Wide<L>>& a, double radius,
                                             NearNull<Wide<L>>& near_null)>;

inline bool shrinks_enough(std::int64_t rows, std::int64_t coarse_rows) {
  return coarse_rows > 0 && coarse_rows <= tuning::kLeastShrink * static_cast<double>(rows);
}

/// Plain data on the host, in the scalar type L.
template <Scalar L>
struct Level {
  IndexMap map;
  std::int64_t entries = 0;  ///< of all ranks
  const MatrixOperator<L>* a = nullptr;
  AnyMatrix<L> own;  ///< holds `a`, unless that is the caller's
  Spectrum<L> spectrum;
  Patches<L> patches;
  Transfer<L> transfer;
  Real<L> coarse_factor = 1;  ///< the coarser levels were computed for A times this
  AnyOperator<L> solver;      ///< of a last level that is small
};

template <Scalar L>
using Levels = std::vector<Level<L>>;

/// The finest matrix.
template <Scalar L>
struct LevelMatrix {
  DistCsr<Wide<L>> csr;
  bool hermitian;
  double scale = 1;                       ///< the levels hold A times this
  const MatrixOperator<L>* op = nullptr;  ///< A in L on the host, if that exists
  double epsilon = kEpsilon<double>;      ///< of the type that the entries came in
};

template <Scalar L>
Levels<L> build_levels(const LevelMatrix<L>& a, const Coarsening<L>& coarsen,
                       NearNull<Wide<L>> near_null, const Host& host);

/// Keeps the prolongators, and computes the matrices again.
template <Scalar L>
void refresh_levels(Levels<L>& levels, const LevelMatrix<L>& a, const Host& host);

/// Keeps the coarser levels too, for a matrix that is about `growth` times theirs.
template <Scalar L>
void refresh_finest(Levels<L>& levels, const LevelMatrix<L>& a, double growth, const Host& host);

}  // namespace treadle::detail
