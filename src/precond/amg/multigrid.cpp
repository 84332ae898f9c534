#include "precond/amg/multigrid.hpp"

#include <fmt/core.h>

#include "precond/amg/drift.hpp"
#include "precond/amg/hierarchy.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/block_size.hpp"

namespace treadle::detail {
namespace {

// Single precision halves the bytes of a cycle, but loses a weak link beside a coupling that is
// much more than this times stronger.
constexpr double kWidestSingleRange = 1e6;

bool suits_single(const SizeRange& diagonal) {
  return diagonal.most <= kWidestSingleRange * diagonal.least;
}

/// Takes vectors of T through levels of L.
template <Scalar T, Scalar L>
class Multigrid final : public Inverse<T> {
 public:
  Multigrid(const Target<T>& a, Energies energies, std::span<const T> near_null)
      : block_(block_size_of(a.rows)),
        energies_(std::move(energies)),
        scale_(scale_for(energies_.range)),
        levels_(finest(Converted<Wide<T>>(a.rows, a.team).rows(), a.matrix.block()),
                {block_, {near_null.begin(), near_null.end()}}, a.hermitian, a.team),
        space_(a.rows.rows, a.team) {}

  // Levels that are close to a multiple of the new matrix's stay, but for one that is A itself.
  bool refresh(const Target<T>& a) override {
    Energies energies = Energies::of(a.rows, a.team);
    if (kIsSingle<L> && !suits_single(energies.range)) return false;
    const std::optional<double> growth = energies.growth_since(energies_);
    if (growth && !std::same_as<T, L>) {
      growth_ = *growth;
      return true;
    }
    const Converted<Wide<T>> wide(a.rows, a.team);
    if (growth) {
      levels_.refresh_finest(finest(wide.rows(), a.matrix.block()), *growth);
    } else {
      energies_ = std::move(energies);
      scale_ = scale_for(energies_.range);
      growth_ = 1;
      levels_.refresh(finest(wide.rows(), a.matrix.block()));
    }
    return true;
  }

  void apply(const T* r, T* z) const override {
    if constexpr (std::same_as<T, L>) {
      levels_.cycle(r, z);
    } else {
      const auto size = power_of_two_below<double>(norm_of(space_, r));
      auto held = std::array{levels_.space().vector(), levels_.space().vector()};
      L* const level_r = held[0].data();
      L* const level_z = held[1].data();
      space_.run([=, down = 1 / size](std::int64_t i) { level_r[i] = L(Wide<T>(r[i]) * down); });
      levels_.cycle(level_r, level_z);
      space_.run([=, up = size * scale_ / growth_](std::int64_t i) {
        z[i] = T(Wide<T>(level_z[i]) * up);
      });
    }
  }

  std::string describe() const override {
    return fmt::format("{}{}.", levels_.describe(),
                       block_ > 1 ? fmt::format(", with {} unknowns a node", block_) : "");
  }

 private:
  static double scale_for(const SizeRange& range) {
    return std::same_as<T, L> ? 1 : 1 / power_of_two_below<double>(range.most);
  }

  typename Hierarchy<L>::Finest finest(const Rows<Wide<T>>& rows, const Matrix<T>& matrix) const {
    if constexpr (std::same_as<T, L>) {
      return {rows, scale_, &matrix};
    } else {
      return {rows, scale_, nullptr};
    }
  }

  int block_;
  Energies energies_;  // of the matrix that the levels were computed for
  double scale_;
  double growth_ = 1;  // of the matrix since
  Hierarchy<L> levels_;
  HostSpace<T> space_;
};

}  // namespace

template <Scalar T>
AnyInverse<T> make_multigrid(const Target<T>& a, std::span<const T> near_null) {
  Energies energies = Energies::of(a.rows, a.team);
  if (suits_single(energies.range)) {
    return std::make_unique<Multigrid<T, Single<T>>>(a, std::move(energies), near_null);
  }
  return std::make_unique<Multigrid<T, Wide<T>>>(a, std::move(energies), near_null);
}

#define TREADLE_INSTANTIATE(T) \
  template AnyInverse<T> make_multigrid(const Target<T>&, std::span<const T>);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
