#include <treadle/direct/cholesky.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <treadle/core/overlap.hpp>

#include "direct/cholesky/factor.hpp"
#include "direct/cholesky/not_definite.hpp"
#include "direct/tuning.hpp"
#include "dist/faults.hpp"
#include "sparse/csr/checked_rows.hpp"
#include "sparse/csr/mirrored_rows.hpp"

namespace treadle {
namespace detail {
namespace {

CholeskyOptions checked(const CholeskyOptions& options) {
  if (options.ordering > CholeskyOrdering::metis) throw Error("no such ordering");
  if (options.max_memory.value_or(0) < 0) throw Error("max_memory must not be negative");
  return options;
}

/// The team for the passes over A that precede the serial ordering.
Team team_for_checks(const Pattern& a, const Team& team) {
  return a.nonzeros() < tuning::kCholeskyMinThreadedEntries ? Team(1) : team;
}

template <Scalar T>
MirroredRows<T> checked_hermitian(const Rows<T>& a, const Team& team) {
  if (a.rows != a.cols) {
    throw Error(
        fmt::format("Cholesky needs a square matrix, but this one is {} x {}", a.rows, a.cols));
  }
  check_entries(DistCsr<T>(a));
  MirroredRows<T> mirrored(a, team_for_checks(a, team));
  if (mirrored.fault()) refuse_asymmetry(DistCsr<T>(a), mirrored.fault(), "Cholesky");
  return mirrored;
}

template <Scalar T>
void check_columns(std::span<const T> b, std::span<const T> x, std::int64_t vectors,
                   std::int64_t rows) {
  if (vectors < 0) throw Error(fmt::format("vectors must not be negative, but is {}", vectors));
  for (const auto& [name, size] : {std::pair("b", std::ssize(b)), std::pair("x", std::ssize(x))}) {
    if (rows == 0 ? size == 0 : size % rows == 0 && size / rows == vectors) continue;
    throw Error(fmt::format("{} has {} values, but must hold {} of {} each", name, size,
                            vectors == 1 ? "1 vector" : fmt::format("{} vectors", vectors), rows));
  }
  if (b.data() != x.data() && overlap(b, x)) throw Error("b and x overlap in part");
  for (std::int64_t j = 0; j * rows < std::ssize(b); ++j) {
    check_finite(vectors == 1 ? "b" : fmt::format("vector {} of b", j + 1),
                 b.subspan(j * rows, rows));
  }
}

}  // namespace
}  // namespace detail

using namespace detail;

template <Scalar T>
class Cholesky<T>::State {
 public:
  enum class Phase : std::uint8_t { analysis, factor };

  State(const Rows<T>& given, const CholeskyOptions& options, Phase phase)
      : options_(checked(options)), team_(options.threads) {
    const MirroredRows<T> a = checked_hermitian(given, team_);
    if (phase == Phase::factor) check_diagonal(a.rows());
    analysis_ = analysis_of(Graph(a.rows(), team_for_checks(given, team_)));
    if (phase == Phase::factor) compute(a.rows(), analysis_);
  }

  void factor(const Rows<T>& given) {
    const MirroredRows<T> a = checked_hermitian(given, team_);
    Graph graph(a.rows(), team_for_checks(given, team_));
    compute(a.rows(), graph == analysis_->graph ? analysis_ : analysis_of(std::move(graph)));
  }

  void solve(std::span<const T> b, std::span<T> x, std::int64_t vectors) const {
    const Factor<T>& l = computed();
    check_columns<T>(b, x, vectors, analysis_->graph.rows());
    l.solve(b.data(), x.data(), vectors, team_);
    if (!std::ranges::all_of(x, [](T value) { return is_finite(value); })) {
      throw Error(fmt::format("the solution is beyond the range of {} precision",
                              kIsSingle<T> ? "single" : "double"));
    }
  }

  const Factor<T>& computed() const {
    if (!is_computed_) throw Error("there is no factor: a definite matrix must be factored first");
    return *factor_;
  }

  CholeskyCost cost() const { return analysis_->cost<T>(team_); }
  const Team& team() const { return team_; }

 private:
  std::shared_ptr<const Analysis> analysis_of(Graph graph) const {
    Analysis found = detail::analyse(std::move(graph), options_.ordering);
    if (options_.ordering == CholeskyOrdering::automatic) {
      found = squeezed<T>(std::move(found), options_.max_memory, team_);
    }
    return std::make_shared<const Analysis>(std::move(found));
  }

  void compute(const Rows<T>& a, std::shared_ptr<const Analysis> analysis) {
    if (!factor_ || analysis != analysis_) {
      check_fit(analysis->cost<T>(team_), options_.max_memory);
      factor_ = Factor<T>::make(analysis);
      analysis_ = std::move(analysis);
    }
    is_computed_ = false;
    factor_->compute(a, {}, team_);
    is_computed_ = true;
  }

  CholeskyOptions options_;
  Team team_;
  std::shared_ptr<const Analysis> analysis_;
  std::unique_ptr<Factor<T>> factor_;
  bool is_computed_ = false;
};

template <Scalar T>
Cholesky<T>::Cholesky(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Cholesky<T>::Cholesky(const Csr<T>& a, const CholeskyOptions& options)
    : state_(std::make_unique<State>(rows_of(a), options, State::Phase::factor)) {}

template <Scalar T>
Cholesky<T>::Cholesky(const CsrView<T>& a, const CholeskyOptions& options)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), options,
                                     State::Phase::factor)) {}

template <Scalar T>
Cholesky<T> Cholesky<T>::analyse(const Csr<T>& a, const CholeskyOptions& options) {
  return Cholesky(std::make_unique<State>(rows_of(a), options, State::Phase::analysis));
}

template <Scalar T>
Cholesky<T> Cholesky<T>::analyse(const CsrView<T>& a, const CholeskyOptions& options) {
  return Cholesky(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), options,
                                          State::Phase::analysis));
}

template <Scalar T>
Cholesky<T>::Cholesky(Cholesky&&) noexcept = default;

template <Scalar T>
Cholesky<T>& Cholesky<T>::operator=(Cholesky&&) noexcept = default;

template <Scalar T>
Cholesky<T>::~Cholesky() = default;

template <Scalar T>
void Cholesky<T>::factor(const Csr<T>& a) {
  state_->factor(rows_of(a));
}

template <Scalar T>
void Cholesky<T>::factor(const CsrView<T>& a) {
  state_->factor(CheckedRows<T>(a, state_->team()).rows());
}

template <Scalar T>
CholeskyCost Cholesky<T>::cost() const {
  return state_->cost();
}

template <Scalar T>
void Cholesky<T>::solve(std::span<const T> b, std::span<T> x, std::int64_t vectors) const {
  state_->solve(b, x, vectors);
}

template <Scalar T>
double Cholesky<T>::log_determinant() const {
  return state_->computed().log_determinant();
}

TREADLE_INSTANTIATE_CLASS(Cholesky);

}  // namespace treadle
