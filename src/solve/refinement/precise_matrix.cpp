#include "solve/refinement/precise_matrix.hpp"

#include <numeric>
#include <set>

#include "core/doubled.hpp"
#include "solve/tuning.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// Sums over the coupled rows, each as a share of its norm and with the sign of the matrix.
struct Balance {
  double excess = 0;
  double opposing = 0;
  std::int64_t deficits = 0;  ///< rows whose sum has the wrong sign
  std::int64_t dwarfed = 0;   ///< diagonal entries, other than zeros
  SizeRange norms;

  friend Balance operator+(const Balance& a, const Balance& b) {
    return {a.excess + b.excess, a.opposing + b.opposing, a.deficits + b.deficits,
            a.dwarfed + b.dwarfed, a.norms + b.norms};
  }
};

/// Sets the norms of the rows.
template <Scalar T>
Balance measure_rows(const Rows<T>& a, int sign, double* norms, const Team& team) {
  return sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    Balance balance;
    for (; i < end; ++i) {
      double norm = 0;
      double sum = 0;
      double diagonal = 0;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        norm += magnitude(a.values[k]);
        sum += std::real(a.values[k]);
        diagonal += a.columns[k] == i ? magnitude(a.values[k]) : 0;
      }
      sum *= sign;
      norms[i] = std::min(norm, std::numeric_limits<double>::max());
      if (norm == diagonal) continue;
      balance.dwarfed += diagonal > 0 && diagonal < tuning::kDwarfedDiagonal * norm ? 1 : 0;
      balance.norms.include(norm);
      balance.excess += sum / norm;
      balance.opposing += ((norm + sum) / 2 - diagonal) / norm;
      balance.deficits += sum >= 0 || cancels<T>(sum, norm, a.length(i)) ? 0 : 1;
    }
    return balance;
  });
}

template <Scalar T>
std::vector<bool> find_floating(const Rows<T>& a, const Buffer<double>& norms,
                                const Components& parts) {
  const auto is_grounded = [&](std::int64_t i) {
    const Wide<T> sum =
        std::accumulate(a.values + a.offsets[i], a.values + a.offsets[i + 1], Wide<T>{},
                        [](Wide<T> so_far, T value) { return so_far + Wide<T>(value); });
    return !cancels<T>(sum, norms[i], a.length(i)) || value_at(a, i, i) == T{};
  };
  std::vector<bool> grounded(parts.count());
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int32_t part = parts.of(Components::Side::rows, i);
    if (!grounded[part] && is_grounded(i)) grounded[part] = true;
  }
  const auto found = parts.reduce(Components::Side::rows, Largest(), [&](std::int64_t, int part) {
    return std::array{1.0, grounded[part] ? 1.0 : 0.0};
  });
  std::vector<bool> floating(parts.count());
  for (std::size_t part = 0; part < found.size(); ++part) {
    const auto [has_rows, has_ground] = found[part];
    floating[part] = has_rows > has_ground;
  }
  return floating;
}

}  // namespace

template <Scalar T>
PreciseMatrix<T>::PreciseMatrix(const DistCsr<T>& matrix, const Properties& properties,
                                const Team& threads)
    : csr(matrix), team(threads), parts(csr, team), row_norms(csr.local.rows) {
  const Rows<T>& a = csr.local;
  const Balance balance = measure_rows(a, properties.statistics.sign(), row_norms.data(), team);
  const auto norm = [&](std::int64_t i, int /*part*/) { return std::array{row_norms[i]}; };
  for (const auto [largest] : parts.reduce(Components::Side::rows, Largest(), norm)) {
    part_norms.push_back(largest);
  }
  floating =
      properties.hermitian ? find_floating(a, row_norms, parts) : std::vector<bool>(parts.count());
  has_floating = csr.comm().any(std::ranges::count(floating, true) > 0);

  if (properties.is_square()) {
    const auto count = static_cast<double>(a.rows);
    has_unlike_columns = !properties.hermitian && csr.comm().any(balance.dwarfed > 0);
    is_plain_diffusion =
        !kIsComplex<T> && properties.statistics.has_one_sign() && parts.is_strongly_linked() &&
        balance.norms.most <= tuning::kWidestRows * balance.norms.least && balance.deficits == 0 &&
        balance.opposing <= tuning::kMostOpposing * count &&
        (has_floating || balance.excess >= tuning::kLeastExcess * count);
    return;
  }
  adjoint = detail::adjoint(a, team);
  column_norms = Buffer<double>(a.cols);
  measure_rows(rows_of(adjoint), 1, column_norms.data(), team);
  csr.column_map.accumulate_ghosts(column_norms.data(), std::plus());
}

template <Scalar T>
std::vector<std::int64_t> PreciseMatrix<T>::grounds() const {
  if (!has_floating) return {};
  const auto last = parts.reduce(Components::Side::rows, Largest(), [&](std::int64_t i, int part) {
    return std::array{
        row_norms[i] == part_norms[part] ? static_cast<double>(csr.row_map.to_natural(i)) : 0};
  });
  std::vector<double> known;
  for (std::size_t part = 0; part < last.size(); ++part) {
    if (floating[part]) known.push_back(last[part][0]);
  }
  const std::vector<double> all = csr.comm().all_gather_v(known);
  const std::set<std::int64_t> distinct(all.begin(), all.end());
  return {distinct.begin(), distinct.end()};
}

#define TREADLE_INSTANTIATE(T) template struct PreciseMatrix<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
