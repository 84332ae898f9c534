#include <treadle/direct/cholesky.hpp>

#include <algorithm>
#include <utility>

#include "core/named.hpp"
#include "direct/checks.hpp"
#include "direct/decomposition.hpp"
#include "direct/not_definite.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle {

using namespace detail;

std::string_view name(CholeskyOrdering ordering) {
  return name_among("ordering", ordering, {"auto", "least-fill", "amd", "metis"});
}

template <Scalar T>
class Cholesky<T>::State {
 public:
  enum class Phase : std::uint8_t { analysis, factor };

  State(const Rows<T>& a, const CholeskyOptions& options, Phase phase)
      : options_{.team = Team(options.threads),
                 .blueprint = {.symmetry = Symmetry::definite, .ordering = options.ordering},
                 .precision = kIsSingle<T> ? Precision::single : Precision::wide,
                 .limits = {.max_memory = options.max_memory},
                 .epsilon = kEpsilon<T>,
                 .on_progress = options.on_factoring} {
    if (options.ordering > CholeskyOrdering::metis) throw Error("no such ordering");
    check_memory_limit(options.max_memory);
    if (phase == Phase::factor) {
      factor(a);
    } else {
      check(a);
      factors_ = std::make_unique<Decomposition<W>>(Converted<W>(a, team()).rows(), options_);
    }
  }

  void factor(const Rows<T>& given) {
    check(given);
    if (!factors_) check_diagonal(given);
    const Converted<W> a(given, team());
    if (!factors_ || !factors_->has_pattern_of(given)) {
      auto next = std::make_unique<Decomposition<W>>(a.rows(), options_);
      check_affordable(next->cost(), options_.limits);
      factors_ = std::move(next);
    }
    rows_ = -1;
    factors_->factor(a.rows());
    rows_ = given.rows;
  }

  void solve(std::span<const T> b, std::span<T> x, std::int64_t vectors, Sweeps sweeps) const {
    const Decomposition<W>& factors = computed();
    check_columns<T>(b, x, vectors, rows_);
    factors.solve(b.data(), x.data(), vectors, Operation::plain, sweeps);
    check_in_range<T>(x);
  }

  double log_determinant() const { return computed().log_determinant().log_abs; }

  CholeskyCost cost() const {
    const FactorCost cost = factors_->cost();
    return {std::llround(cost.entries), (kIsComplex<T> ? 4 : 1) * cost.operations,
            whole_bytes(cost), cost.ordering};
  }

  const Team& team() const { return options_.team; }

 private:
  using W = Wide<T>;

  void check(const Rows<T>& a) const {
    check_factorable(a, "Cholesky", team());
    checked_symmetry(a, Symmetry::hermitian, "Cholesky", team());
  }

  const Decomposition<W>& computed() const {
    if (rows_ < 0) throw Error("there is no factor: a definite matrix must be factored first");
    return *factors_;
  }

  DecompositionOptions options_;
  std::unique_ptr<Decomposition<W>> factors_;
  std::int64_t rows_ = -1;  // of the matrix that is factored, if there is one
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
  state_->solve(b, x, vectors, Sweeps::both);
}

template <Scalar T>
void Cholesky<T>::solve_lower(std::span<const T> b, std::span<T> x, std::int64_t vectors) const {
  state_->solve(b, x, vectors, Sweeps::forward);
}

template <Scalar T>
void Cholesky<T>::solve_upper(std::span<const T> b, std::span<T> x, std::int64_t vectors) const {
  state_->solve(b, x, vectors, Sweeps::backward);
}

template <Scalar T>
double Cholesky<T>::log_determinant() const {
  return state_->log_determinant();
}

TREADLE_INSTANTIATE_CLASS(Cholesky);

}  // namespace treadle
