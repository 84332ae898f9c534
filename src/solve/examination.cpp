#include "solve/examination.hpp"

#include "direct/cholesky/not_definite.hpp"
#include "solve/checks.hpp"
#include "solve/tolerance.hpp"
#include "sparse/spread/own_rows.hpp"

namespace treadle::detail {

template <Scalar T>
Examination<T>::Examination(const Rows<T>& a, Portion of_a, const SolverOptions& options,
                            const Team& team)
    : given(a),
      portion(std::move(of_a)),
      is_to_refine(names_no_tolerance(options)),
      facts{.rows = portion.ranks().total(a.rows),
            .cols = portion.ranks().total(own_columns(a, portion)),
            .ranks = portion.ranks().size(),
            .complex = kIsComplex<T>} {
  if (facts.is_square()) {
    examine_square(options, team);
  } else {
    check_entries(a, portion);
    weights = weigh_columns(a, portion);
    Weights<T> of_rows = weigh_rows(a, boundary, portion.ranks(), team);
    facts.row_spread = of_rows.spread();
    if (facts.has_heavy_rows()) row_weights = std::move(of_rows.each);
  }
  facts.nonzeros = portion.ranks().total(rows().nonzeros());
  check_suitable(facts, options);
}

template <Scalar T>
void Examination<T>::examine_square(const SolverOptions& options, const Team& team) {
  const Ranks& ranks = portion.ranks();
  facts.survey = ranks.combined(survey_of(given, team));
  if (!facts.survey.finite) check_entries(given, portion);
  const RowCount& lone = facts.survey.lone;
  if (lone.positive + lone.negative > 0 && facts.survey.coupled.all() > 0) {
    boundary = Boundary<T>(given);
  }
  facts.boundary_rows = ranks.total(boundary.size());
  weights = weigh_rows(given, boundary, ranks, team);
  facts.row_spread = weights.spread();

  // Cholesky, when named, is also a test of the matrix as it stands.
  const bool as_given = options.method == Method::cholesky;
  const Widened<T> square(given, portion, GhostRows::mirrors, team);
  const std::optional<Position> fault = condense_if_needed(square.all(), !as_given, team);
  facts.hermitian = ranks.all(!fault);
  if (const auto needing = needing_symmetry(options); needing && !facts.hermitian) {
    refuse_asymmetry(square.all(), fault, *needing, portion);
  }
  const double share = facts.hermitian ? opposing_share(rows(), facts.survey.sign())
                                       : skew_share(condensed ? rows_of(*condensed) : square.all());
  const double weight = ratio(static_cast<double>(given.rows), static_cast<double>(facts.rows));
  (facts.hermitian ? facts.opposing_share : facts.skew_share) = ranks.combined(weight * share);
  if (as_given && portion.is_whole()) check_diagonal(given);
}

/// Returns an entry of this rank that is then still at odds with its mirror image.
template <Scalar T>
std::optional<Position> Examination<T>::condense_if_needed(const Rows<T>& square, bool allowed,
                                                           const Team& team) {
  const Ranks& ranks = portion.ranks();
  const auto fault = find_asymmetry(square, Mirror::conjugate_to_rounding, team);
  if (!allowed || facts.boundary_rows == 0) return fault;
  const Buffer<bool> fixed = boundary.mask(given.cols, portion);
  const int sign = facts.survey.sign();
  const bool in_the_way = ranks.all(!fault)
                              ? facts.survey.lone.with(-sign) > 0
                              : ranks.any(fault && (fixed[fault->row] || fixed[fault->column]));
  if (!in_the_way) return fault;
  condensed = Boundary<T>::condense(square, fixed, weights.typical_entry * Real<T>(sign), team);
  facts.survey = ranks.combined(survey_of(rows(), team));
  return find_asymmetry(rows_of(*condensed), Mirror::conjugate_to_rounding, team);
}

#define TREADLE_INSTANTIATE(T) template struct Examination<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
