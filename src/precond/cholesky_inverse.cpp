#include "precond/cholesky_inverse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sparse/csr/assemble.hpp"
#include "sparse/csr/mirrored_rows.hpp"

namespace treadle::detail {

template <Scalar T>
CholeskyInverse<T>::CholeskyInverse(const Rows<W>& a, Analysis analysis,
                                    const FactorOptions& options, const Team& team)
    : options_(options),
      team_(team),
      factor_(Factor<W>::make(std::make_shared<const Analysis>(std::move(analysis)))) {
  factor_->compute(a, options_, team_);
}

template <Scalar T>
void CholeskyInverse<T>::apply(const T* r, T* z) const {
  const int size = factor_->analysis().graph.rows();
  if constexpr (std::same_as<T, W>) {
    factor_->solve(r, z, 1, team_);
  } else {
    std::vector<W> work(r, r + size);
    factor_->solve(work.data(), work.data(), 1, team_);
    std::ranges::transform(work, z, [](W value) { return static_cast<T>(value); });
  }
  if (options_.sign < 0) std::transform(z, z + size, z, std::negate());
}

template <Scalar T>
bool CholeskyInverse<T>::refresh(const Target<T>& a) try {
  const Converted<W> wide(a.rows, team_);
  const MirroredRows<W> mirrored(wide.rows(), team_);
  if (Graph(mirrored.rows(), team_) != factor_->analysis().graph) return false;
  factor_->compute(mirrored.rows(), options_, team_);
  return true;
} catch (const NotPositiveDefinite&) {
  return false;
}

template <Scalar T>
std::string CholeskyInverse<T>::describe() const {
  // The threads' work space is left out, so that a report does not depend on their number.
  return fmt::format("The factor has {}.", in_words(factor_->analysis().template cost<W>(Team(1))));
}

#define TREADLE_INSTANTIATE(T) template class CholeskyInverse<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
