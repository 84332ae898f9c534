#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "precond/amg/coarsening.hpp"
#include "precond/amg/cycle.hpp"
#include "precond/amg/drift.hpp"
#include "precond/amg/nodes.hpp"
#include "precond/amg/smoothed_aggregation.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {

/// to = factor from, in another precision
template <Scalar To, Scalar From>
struct ConvertStep {
  To* to;
  const From* from;
  double factor;
  constexpr void operator()(std::int64_t i) const { to[i] = To(Wide<From>(from[i]) * factor); }
};

/// The same with to[i] from from[order[i]], or with `kBack` the other way round.
template <Scalar To, Scalar From, bool kBack>
struct PermuteStep {
  To* to;
  const From* from;
  double factor;
  const std::int32_t* order;

  constexpr void operator()(std::int64_t i) const {
    to[kBack ? order[i] : i] = To(Wide<From>(from[kBack ? i : order[i]]) * factor);
  }
};

struct HierarchyFacts {
  std::vector<std::int64_t> rows;
  bool is_single;
  int block;
  bool is_classical;
  bool has_rigid_motions;
};

/// "Multigrid has 3 levels in single precision, of 1000, 120, 15 rows."
std::string describe_levels(const HierarchyFacts& facts);

/// Takes vectors of T through levels of L, which may have a numbering of their own.
template <class Backend, Scalar T, Scalar L>
class Multigrid final : public Precond<T> {
 public:
  Multigrid(const Backend& backend, const PrecondMatrix<T>& a, Energies energies,
            const PrecondOptions<T>& options)
      : Precond<T>(a.op->rows()),
        backend_(backend),
        space_(a.csr.row_map, backend),
        is_lean_(options.is_lean),
        nodes_(arrange_nodes(a.csr.local, options, !is_lean_)),
        order_(std::span<const std::int32_t>(nodes_.order)),
        energies_(std::move(energies)) {
    with_finest(a, [&](const LevelMatrix<L>& finest) {
      levels_ = build_levels(finest, coarsening_for(finest.rows), {backend.team});
    });
    cycle_ = std::make_unique<MultigridCycle<Backend, L>>(backend, levels_);
  }

  // If A is close to a multiple of the old matrix, only a level that is A itself is set up again.
  bool refresh(const PrecondMatrix<T>& a) override {
    const Host host{backend_.team};
    Energies energies = Energies::of(a.csr.local, host.team);
    if (kIsSingle<L> && !energies.suit_single()) return false;
    const std::optional<double> growth = energies.growth_since(energies_);
    if (growth && !shares_finest()) {
      growth_ = *growth;
      return true;
    }
    cycle_.reset();
    if (growth) {
      with_finest(a, [&](const auto& finest) { refresh_finest(levels_, finest, *growth, host); });
    } else {
      energies_ = std::move(energies);
      growth_ = 1;
      with_finest(a, [&](const auto& finest) { refresh_levels(levels_, finest, host); });
    }
    cycle_ = std::make_unique<MultigridCycle<Backend, L>>(backend_, levels_);
    return true;
  }

  void apply(const T* r, T* z) const override {
    if constexpr (std::same_as<T, L>) {
      if (shares_finest()) return cycle_->apply(r, z);
    }
    const auto size = power_of_two_below<double>(norm_of(space_, r));
    auto level_r = cycle_->space().vector();
    auto level_z = cycle_->space().vector();
    convert</*kBack=*/false>(level_r.data(), r, 1 / size);
    cycle_->apply(level_r.data(), level_z.data());
    convert</*kBack=*/true>(z, level_z.data(), size * scale() / growth_);
  }

  std::string describe() const override {
    std::vector<std::int64_t> rows(levels_.size());
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = levels_[k].a->rows();
    return describe_levels({std::move(rows), kIsSingle<L>, nodes_.near_null.block, is_classical_,
                            nodes_.has_rigid_motions});
  }

 private:
  /// Whether the finest level is A itself.
  bool shares_finest() const { return std::same_as<T, L> && nodes_.order.empty(); }

  /// The levels hold A times this, which keeps it in the range of L.
  double scale() const {
    return shares_finest() ? 1 : 1 / power_of_two_below<double>(energies_.range.most);
  }

  template <bool kBack, Scalar To, Scalar From>
  void convert(To* to, const From* from, double factor) const {
    if (nodes_.order.empty()) return space_.run(ConvertStep<To, From>{to, from, factor});
    space_.run(PermuteStep<To, From, kBack>{to, from, factor, order_.data()});
  }

  template <class Use>
  void with_finest(const PrecondMatrix<T>& a, const Use& use) const {
    LevelMatrix<L> finest{.hermitian = a.hermitian, .scale = scale(), .epsilon = kEpsilon<T>};
    const Csr<T> moved =
        nodes_.order.empty() ? Csr<T>() : renumbered(a.csr.local, nodes_.order, backend_.team);
    const Converted<Wide<T>> wide(nodes_.order.empty() ? a.csr.local : rows_of(moved),
                                  backend_.team);
    finest.rows = wide.rows();
    if constexpr (Backend::kIsHost && std::same_as<T, L>)
      finest.op = shares_finest() ? a.op : nullptr;
    use(finest);
  }

  Coarsening<L> coarsening_for(const Rows<Wide<T>>& a) {
    is_classical_ = !is_lean_ && needs_classical(a, nodes_.near_null);
    if (is_classical_) return classical_coarsening<L>(backend_.team);
    return smoothed_aggregation<L>(std::move(nodes_.near_null),
                                   is_lean_ ? tuning::kMostLeanGrowth : tuning::kMostGrowth,
                                   backend_.team);
  }

  Backend backend_;
  SpaceOf<Backend, T> space_;
  bool is_lean_;  // short of memory
  FineNodes<Wide<T>> nodes_;
  MirrorOf<Backend, std::int32_t> order_;
  bool is_classical_ = false;
  Energies energies_;  // of the matrix that the levels were computed for
  double growth_ = 1;  // of the matrix since
  Levels<L> levels_;
  std::unique_ptr<MultigridCycle<Backend, L>> cycle_;
};

/// One cycle of algebraic multigrid (AMG), for a matrix in one process. Without
/// near-null vectors, each unknown of a mesh point gets a constant.
template <class Backend, Scalar T>
AnyPrecond<T> make_multigrid(const Backend& backend, const PrecondMatrix<T>& a,
                             const PrecondOptions<T>& options) {
  Energies energies = Energies::of(a.csr.local, backend.team);
  if (energies.suit_single()) {
    return std::make_unique<Multigrid<Backend, T, Single<T>>>(backend, a, std::move(energies),
                                                              options);
  }
  return std::make_unique<Multigrid<Backend, T, Wide<T>>>(backend, a, std::move(energies), options);
}

#define TREADLE_DECLARE(T)                                                           \
  extern template AnyPrecond<T> make_multigrid(const Host&, const PrecondMatrix<T>&, \
                                               const PrecondOptions<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_DECLARE)
#undef TREADLE_DECLARE

}  // namespace treadle::detail
