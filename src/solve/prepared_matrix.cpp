#include "solve/prepared_matrix.hpp"

#include <optional>
#include <utility>

#include "direct/not_definite.hpp"
#include "direct/symbolic/forecast.hpp"
#include "dist/faults.hpp"
#include "dist/overlap.hpp"
#include "solve/checks.hpp"
#include "solve/traits.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {

template <Scalar T>
PreparedMatrix<T>::PreparedMatrix(const DistCsr<T>& a, const SolverOptions& options,
                                  const Team& team)
    : given(a),
      properties{.rows = a.row_map.global_size(),
                 .cols = a.column_map.global_size(),
                 .ranks = a.comm().size(),
                 .complex = kIsComplex<T>} {
  if (properties.is_square()) {
    examine_square(options, team);
  } else {
    check_entries(a);
    weights = weigh_columns(a);
    Weights<T> of_rows = weigh_rows(a.local, dirichlet, a.comm(), team);
    properties.row_ratio = of_rows.largest_over_typical();
    if (properties.has_heavy_rows()) row_weights = std::move(of_rows.each);
  }
  properties.nonzeros = a.comm().total(reduced().local.nonzeros());
  check_suitable(properties, options);
}

template <Scalar T>
void PreparedMatrix<T>::forecast(const Team& team) {
  if (!given.is_whole()) return;
  const Rows<T>& a = reduced().local;
  if (!properties.is_square()) {
    const auto side = static_cast<double>(std::min(a.rows, a.cols));
    properties.forecast = {tuning::kNormalCycles.row * side +
                           tuning::kNormalCycles.entry * a.nonzeros()};
    return;
  }
  properties.forecast = {forecast_analysis(a),
                         forecast_factors(a, properties.symmetric ? 1 : 2, kIsComplex<T>, team)};
  properties.forecast->is_upwinded = !properties.symmetric && is_one_way(a);
  if (properties.is_saddle_point()) {
    properties.forecast->saddle = sample_saddle_point(a, properties.statistics.sign());
  } else if (a.nonzeros() <= tuning::kLeafyEntries * a.rows) {
    properties.forecast->has_many_leaves = leaf_share(a) >= tuning::kLeastLeafShare;
  }
}

template <Scalar T>
void PreparedMatrix<T>::examine_square(const SolverOptions& options, const Team& team) {
  const Communicator& comm = given.comm();
  RowStatistics& statistics = properties.statistics;
  statistics = comm.reduce(row_statistics(given.local, team));
  if (!statistics.finite) check_entries(given);
  if (statistics.lone.positive + statistics.lone.negative > 0 && statistics.coupled.all() > 0) {
    dirichlet = find_dirichlet_rows(given.local);
  }
  properties.dirichlet_rows = comm.total(std::ssize(dirichlet));
  weights = weigh_rows(given.local, dirichlet, comm, team);
  properties.row_ratio = weights.largest_over_typical();

  // Cholesky, when named, is also a test of the matrix as it stands.
  const bool as_given = options.method == Method::cholesky;
  const Mirrored<T> mirrored(given, team);
  std::optional<Mirrored<T>> mirrored_rest;
  StackedRows<T> seen = mirrored.rows();
  std::optional<Position> fault = find_asymmetry(seen, Mirror::conjugate_to_rounding, team);
  if (auto rest = as_given ? std::nullopt : eliminate_if_needed(seen, fault, team)) {
    eliminated.emplace(std::move(*rest), given.row_map, given.column_map);
    seen = mirrored_rest.emplace(reduced(), team).rows();
    properties.is_reduced = true;
    properties.rows_made_positive = statistics.sign() * statistics.lone.with(-statistics.sign());
    statistics = comm.reduce(row_statistics(reduced().local, team));
    fault = find_asymmetry(seen, Mirror::conjugate_to_rounding, team);
  }
  properties.hermitian = comm.all(!fault);
  properties.symmetric =
      properties.hermitian ||
      (kIsComplex<T> && comm.all(!find_asymmetry(seen, Mirror::equal_to_rounding, team)));
  const bool suits = traits_of(options.method).needs == Needs::symmetric ? properties.symmetric
                                                                         : properties.hermitian;
  if (const auto needing = needing_symmetry(options); needing && !suits) {
    refuse_asymmetry(mirrored.rows(), given.column_map, fault, *needing);
  }

  const double weight =
      ratio(static_cast<double>(given.local.rows), static_cast<double>(properties.rows));
  if (!properties.hermitian) properties.skew_share = comm.reduce(weight * skew_share(seen));
  properties.opposing_share = comm.reduce(weight * opposing_share(reduced().local));
  if (as_given && given.is_whole()) check_diagonal(given.local);
}

/// `fault` is an entry of `square` on this rank that is at odds with its mirror image.
template <Scalar T>
std::optional<Csr<T>> PreparedMatrix<T>::eliminate_if_needed(const StackedRows<T>& square,
                                                             const std::optional<Position>& fault,
                                                             const Team& team) const {
  if (properties.dirichlet_rows == 0) return std::nullopt;
  const Communicator& comm = given.comm();
  Buffer<bool> fixed(given.local.cols, false);
  for (const DirichletRow<T>& row : dirichlet) fixed[row.index] = true;
  given.column_map.update_ghosts(fixed.data());
  const int sign = properties.statistics.sign();
  const bool in_the_way = comm.all(!fault)
                              ? properties.statistics.lone.with(-sign) > 0
                              : comm.any(fault && (fixed[fault->row] || fixed[fault->column]));
  if (!in_the_way) return std::nullopt;
  return eliminate_dirichlet<T>(square, fixed, weights.typical_entry * Real<T>(sign), team);
}

#define TREADLE_INSTANTIATE(T) template struct PreparedMatrix<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
