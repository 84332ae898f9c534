#include "precond/amg/drift.hpp"

#include <numeric>
#include "precond/tuning.hpp"

namespace treadle::detail {
namespace {

struct PartialEnergies {
  SizeRange range;
  double constant = 0;

  friend PartialEnergies operator+(const PartialEnergies& a, const PartialEnergies& b) {
    return {a.range + b.range, a.constant + b.constant};
  }
};

}  // namespace

template <Scalar T>
Energies Energies::of(const DistCsr<T>& matrix, const Team& team) {
  const Rows<T>& a = matrix.local;
  Buffer<double> sizes(a.rows);
  const PartialEnergies own_rows = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    PartialEnergies found;
    for (; i < end; ++i) {
      T own{};
      Wide<T> sum{};
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        own += a.columns[k] == i ? a.values[k] : T{};
        sum += a.values[k];
      }
      sizes[i] = std::abs(own);
      found.range.include(sizes[i]);
      found.constant += std::abs(sum) + std::sqrt(kEpsilon<double>) * sizes[i];
    }
    return found;
  });
  const auto [range, constant] = matrix.comm().reduce(own_rows);
  return {std::move(sizes), range, constant};
}

std::optional<double> Energies::growth_since(const Energies& old, const Communicator& comm) const {
  SizeRange growth;
  growth.include(constant / old.constant);
  for (std::int64_t i = 0; i < diagonal.size(); ++i) {
    if (diagonal[i] != 0 && old.diagonal[i] != 0) {
      growth.include(diagonal[i] / old.diagonal[i]);
    } else if (diagonal[i] != old.diagonal[i]) {
      growth.include(HUGE_VAL);
    }
  }
  growth = comm.reduce(growth);
  const bool alike = std::isfinite(growth.most) && growth.least <= growth.most &&
                     growth.most <= tuning::kWidestDrift * growth.least;
  return alike ? std::optional(std::midpoint(growth.least, growth.most)) : std::nullopt;
}

#define TREADLE_INSTANTIATE(T) template Energies Energies::of(const DistCsr<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
