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

#include "precond/amg/cycle.hpp"
#include "precond/amg/drift.hpp"
#include "precond/amg/smoothed_aggregation.hpp"
#include "sparse/csr/block_size.hpp"

namespace treadle::detail {

/// to = factor from, in another precision
template <Scalar To, Scalar From>
struct ConvertStep {
  To* to;
  const From* from;
  double factor;
  constexpr void operator()(std::int64_t i) const { to[i] = To(Wide<From>(from[i]) * factor); }
};

/// "Multigrid has 3 levels in single precision, of 1000, 120, 15 rows."
std::string describe_levels(std::span<const std::int64_t> rows, bool is_single, int block);

/// Takes vectors of T through levels of L.
template <class Backend, Scalar T, Scalar L>
class Multigrid final : public Precond<T> {
 public:
  Multigrid(const Backend& backend, const PrecondMatrix<T>& a, Energies energies,
            std::span<const T> near_null)
      : Precond<T>(a.op->rows()),
        backend_(backend),
        space_(a.csr.row_map, backend),
        block_(block_size_of(a.csr.local)),
        energies_(std::move(energies)),
        levels_(build_levels(
            finest(a, Converted<Wide<T>>(a.csr.local, backend.team)),
            smoothed_aggregation<L>({block_, {near_null.begin(), near_null.end()}}, backend.team),
            {backend.team})),
        cycle_(std::make_unique<MultigridCycle<Backend, L>>(backend, levels_)) {}

  // If A is close to a multiple of the old matrix, only a level that is A itself is set up again.
  bool refresh(const PrecondMatrix<T>& a) override {
    const Host host{backend_.team};
    Energies energies = Energies::of(a.csr.local, host.team);
    if (kIsSingle<L> && !energies.suit_single()) return false;
    const std::optional<double> growth = energies.growth_since(energies_);
    if (growth && !std::same_as<T, L>) {
      growth_ = *growth;
      return true;
    }
    const Converted<Wide<T>> wide(a.csr.local, host.team);
    cycle_.reset();
    if (growth) {
      refresh_finest(levels_, finest(a, wide), *growth, host);
    } else {
      energies_ = std::move(energies);
      growth_ = 1;
      refresh_levels(levels_, finest(a, wide), host);
    }
    cycle_ = std::make_unique<MultigridCycle<Backend, L>>(backend_, levels_);
    return true;
  }

  void apply(const T* r, T* z) const override {
    if constexpr (std::same_as<T, L>) {
      cycle_->apply(r, z);
    } else {
      const auto size = power_of_two_below<double>(norm_of(space_, r));
      auto level_r = cycle_->space().vector();
      auto level_z = cycle_->space().vector();
      space_.run(ConvertStep<L, T>{level_r.data(), r, 1 / size});
      cycle_->apply(level_r.data(), level_z.data());
      space_.run(ConvertStep<T, L>{z, level_z.data(), size * scale() / growth_});
    }
  }

  std::string describe() const override {
    std::vector<std::int64_t> rows(levels_.size());
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = levels_[k].a->rows();
    return describe_levels(rows, kIsSingle<L>, block_);
  }

 private:
  /// The levels hold A times this, which keeps it in the range of L.
  double scale() const {
    return std::same_as<T, L> ? 1 : 1 / power_of_two_below<double>(energies_.range.most);
  }

  LevelMatrix<L> finest(const PrecondMatrix<T>& a, const Converted<Wide<T>>& wide) const {
    LevelMatrix<L> matrix{wide.rows(), a.hermitian, scale()};
    if constexpr (Backend::kIsHost && std::same_as<T, L>) matrix.op = a.op;
    return matrix;
  }

  Backend backend_;
  SpaceOf<Backend, T> space_;
  int block_;
  Energies energies_;  // of the matrix that the levels were computed for
  double growth_ = 1;  // of the matrix since
  Levels<L> levels_;
  std::unique_ptr<MultigridCycle<Backend, L>> cycle_;
};

/// One cycle of smoothed-aggregation multigrid (AMG), for a matrix in one process. Without
/// near-null vectors, each unknown of a mesh point gets a constant.
template <class Backend, Scalar T>
AnyPrecond<T> make_multigrid(const Backend& backend, const PrecondMatrix<T>& a,
                             const PrecondOptions<T>& options) {
  Energies energies = Energies::of(a.csr.local, backend.team);
  if (energies.suit_single()) {
    return std::make_unique<Multigrid<Backend, T, Single<T>>>(backend, a, std::move(energies),
                                                              options.near_null);
  }
  return std::make_unique<Multigrid<Backend, T, Wide<T>>>(backend, a, std::move(energies),
                                                          options.near_null);
}

#define TREADLE_DECLARE(T)                                                           \
  extern template AnyPrecond<T> make_multigrid(const Host&, const PrecondMatrix<T>&, \
                                               const PrecondOptions<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_DECLARE)
#undef TREADLE_DECLARE

}  // namespace treadle::detail
