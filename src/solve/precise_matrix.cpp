#include "solve/precise_matrix.hpp"

#include <numeric>

#include "core/doubled.hpp"
#include "sparse/transpose.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Buffer<double> norms_of_rows(const Rows<T>& a, const Team& team) {
  Buffer<double> norms(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      double sum = 0;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) sum += magnitude(a.values[k]);
      norms[i] = std::min(sum, std::numeric_limits<double>::max());
    }
  });
  return norms;
}

template <Scalar T>
std::vector<bool> find_floating(const Rows<T>& a, const Buffer<double>& norms, const Parts& parts) {
  std::vector<bool> grounded(parts.count());
  const auto is_grounded = [&](std::int64_t i) {
    const Wide<T> sum =
        std::accumulate(a.values + a.offsets[i], a.values + a.offsets[i + 1], Wide<T>{},
                        [](Wide<T> so_far, T value) { return so_far + Wide<T>(value); });
    return !cancels<T>(sum, norms[i], a.length(i)) || value_at(a, i, i) == T{};
  };
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int32_t part = parts.of(Parts::Side::rows, i);
    if (!grounded[part] && is_grounded(i)) grounded[part] = true;
  }
  const auto found = parts.reduce(Parts::Side::rows, Largest(), [&](std::int64_t, int part) {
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
PreciseMatrix<T>::PreciseMatrix(const Rows<T>& a, const Facts& facts, Portion of_a,
                                const Team& threads)
    : rows(a),
      portion(std::move(of_a)),
      team(threads),
      parts(a, portion, team),
      row_norms(norms_of_rows(a, team)),
      floating(facts.hermitian ? find_floating(a, row_norms, parts)
                               : std::vector<bool>(parts.count())),
      has_floating(portion.ranks().any(std::ranges::count(floating, true) > 0)) {
  const auto norm = [&](std::int64_t i, int /*part*/) { return std::array{row_norms[i]}; };
  for (const auto [largest] : parts.reduce(Parts::Side::rows, Largest(), norm)) {
    part_norms.push_back(largest);
  }
  if (facts.is_square()) return;
  adjoint = detail::adjoint(a, team);
  column_norms = norms_of_rows(rows_of(adjoint), team);
  portion.return_ghosts(column_norms.data(), std::plus());
}

#define TREADLE_INSTANTIATE(T) template struct PreciseMatrix<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
