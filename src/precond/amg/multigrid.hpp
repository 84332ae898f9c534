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
#include "precond/migrated.hpp"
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
  std::vector<int> ranks;  ///< that have rows of each level, if there are several in all
};

/// "Multigrid has 3 levels in single precision, of 1000, 120, 15 rows."
std::string describe_levels(const HierarchyFacts& facts);

/// Takes vectors of T through levels of L, which may have a numbering of their own.
template <class Backend, Scalar T, Scalar L>
class Multigrid final : public Precond<T> {
 public:
  Multigrid(const Backend& backend, const PrecondMatrix<T>& a, Energies energies,
            FineNodes<Wide<T>> nodes, bool is_lean)
      : Precond<T>(a.csr.row_map.owned()),
        backend_(backend),
        space_(a.csr.row_map, backend),
        nodes_(std::move(nodes)),
        order_(std::span<const std::int32_t>(nodes_.order)),
        energies_(std::move(energies)) {
    with_finest(a, [&](const LevelMatrix<L>& finest) {
      is_classical_ = !is_lean && needs_classical(finest.csr, nodes_.near_null);
      const double most_growth = is_lean ? tuning::kMostLeanGrowth : tuning::kMostGrowth;
      const Coarsening<L> coarsen = is_classical_
                                        ? classical_coarsening<L>(backend.team)
                                        : smoothed_aggregation<L>(most_growth, backend.team);
      levels_ =
          build_levels(finest, coarsen, std::exchange(nodes_.near_null, {nodes_.near_null.block}),
                       {backend.team});
    });
    cycle_ = std::make_unique<MultigridCycle<Backend, L>>(backend, levels_);
  }

  // If A is close to a multiple of the old matrix, only a level that is A itself is set up again.
  bool refresh(const PrecondMatrix<T>& a) override {
    const Host host{backend_.team};
    Energies energies = Energies::of(a.csr, host.team);
    if (kIsSingle<L> && !energies.suit_single()) return false;
    const std::optional<double> growth = energies.growth_since(energies_, a.csr.comm());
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
    HierarchyFacts facts{
        {}, kIsSingle<L>, nodes_.near_null.block, is_classical_, nodes_.has_rigid_motions};
    for (const Level<L>& level : levels_) {
      facts.rows.push_back(level.map.global_size());
      if (!level.map.is_whole()) facts.ranks.push_back(level.map.partition().ranks_with_rows());
    }
    return describe_levels(facts);
  }

  void show_levels(const LevelVisitor& visit) const override {
    for (const Level<L>& level : levels_) visit(level.a->entries().local, sizeof(L));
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
    if constexpr (!std::same_as<T, L>) {  // or else there is an order, if anything is converted
      if (nodes_.order.empty()) return space_.run(ConvertStep<To, From>{to, from, factor});
    }
    space_.run(PermuteStep<To, From, kBack>{to, from, factor, order_.data()});
  }

  template <class Use>
  void with_finest(const PrecondMatrix<T>& a, const Use& use) const {
    const Csr<T> moved =
        nodes_.order.empty() ? Csr<T>() : renumbered(a.csr.local, nodes_.order, backend_.team);
    const Converted<Wide<T>> wide(nodes_.order.empty() ? a.csr.local : rows_of(moved),
                                  backend_.team);
    LevelMatrix<L> finest{.csr = {wide.rows(), a.csr.row_map, a.csr.column_map},
                          .hermitian = a.hermitian,
                          .scale = scale(),
                          .epsilon = kEpsilon<T>};
    if constexpr (Backend::kIsHost && std::same_as<T, L>)
      finest.op = shares_finest() ? a.op : nullptr;
    use(finest);
  }

  Backend backend_;
  SpaceOf<Backend, T> space_;
  FineNodes<Wide<T>> nodes_;
  MirrorOf<Backend, std::int32_t> order_;
  bool is_classical_ = false;
  Energies energies_;  // of the matrix that the levels were computed for
  double growth_ = 1;  // of the matrix since
  Levels<L> levels_;
  std::unique_ptr<MultigridCycle<Backend, L>> cycle_;
};

template <class Backend, Scalar T>
AnyPrecond<T> multigrid_for(const Backend& backend, const PrecondMatrix<T>& a,
                            FineNodes<Wide<T>> nodes, bool is_lean) {
  Energies energies = Energies::of(a.csr, backend.team);
  if (energies.suit_single())
    return std::make_unique<Multigrid<Backend, T, Single<T>>>(backend, a, std::move(energies),
                                                              std::move(nodes), is_lean);
  return std::make_unique<Multigrid<Backend, T, Wide<T>>>(backend, a, std::move(energies),
                                                          std::move(nodes), is_lean);
}

/// One cycle of algebraic multigrid (AMG). Without near-null vectors, each unknown of a mesh point
/// gets a constant.
template <class Backend, Scalar T>
AnyPrecond<T> make_multigrid(const Backend& backend, const PrecondMatrix<T>& a,
                             const PrecondOptions<T>& options) {
  if (a.csr.is_whole())
    return multigrid_for(backend, a, arrange_nodes(a.csr.local, options, !options.is_lean),
                         options.is_lean);
  SharedNodes<Wide<T>> shared = arrange_nodes_on_ranks(a.csr, options, backend.team);
  return make_migrated<T>(shared.migration, a, backend.team, [&](const PrecondMatrix<T>& placed) {
    return multigrid_for(backend, placed, std::move(shared.nodes), options.is_lean);
  });
}

#define TREADLE_DECLARE(T)                                                           \
  extern template AnyPrecond<T> make_multigrid(const Host&, const PrecondMatrix<T>&, \
                                               const PrecondOptions<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_DECLARE)
#undef TREADLE_DECLARE

}  // namespace treadle::detail
