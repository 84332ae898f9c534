#include <treadle/direct/factorization.hpp>

#include <array>
#include <mutex>
#include <utility>

#include "core/named.hpp"
#include "direct/block_refinement.hpp"
#include "direct/checks.hpp"
#include "sparse/csr/checked_rows.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/strong_components.hpp"

namespace treadle {

using namespace detail;

namespace {

/// The values, with zeros off the diagonal blocks of the block triangular form. The determinant and
/// the diagonal of the inverse do not depend on those, which could only mislead the pivoting.
template <Scalar W>
std::vector<W> within_blocks(const Rows<W>& a) {
  const StrongComponents blocks = find_strong_components(a);
  std::vector<W> values(a.nonzeros());
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      values[k] = blocks.of_columns[i] == blocks.of_columns[a.columns[k]] ? a.values[k] : W{};
  }
  return values;
}

}  // namespace

std::string_view name(FactorKind kind) {
  return name_among("kind of factorisation", kind, {"auto", "cholesky", "ldlt", "lu"});
}

std::span<const FactorKind> factor_kinds() {
  using enum FactorKind;
  static constexpr std::array kAll{automatic, cholesky, ldlt, lu};
  return kAll;
}

template <Scalar T>
class Factorization<T>::State {
 public:
  enum class Phase : std::uint8_t { analysis, factor };

  State(const Rows<T>& a, const FactorizationOptions& options, Phase phase)
      : options_(options), team_(options.threads) {
    if (options.expected_solves < 1) throw Error("expected_solves must be at least 1");
    check_memory_limit(options.max_memory);
    take(a);
    if (phase == Phase::factor) factor();
  }

  /// Checks and copies a matrix, and analyses it unless the last was like it.
  void take(const Rows<T>& given) {
    const Symmetry symmetry = checked(given);
    is_factored_ = false;
    sides_ = {};
    if (others_) options_.mixed_precision = false;  // they are likely to be wanted again
    others_.reset();
    if (factors_ && symmetry == symmetry_ && factors_->has_pattern_of(given)) {
      for_rows(given, team_for_passes(given, team_), [&](std::int64_t first, std::int64_t end) {
        std::copy(given.values + given.offsets[first], given.values + given.offsets[end],
                  a_.values().data() + given.offsets[first]);
      });
      if (!options_.mixed_precision) factors_->keep_wide();
      return;
    }
    factors_.reset();
    a_ = {};
    a_ = copy_of(Converted<W>(given, team_).rows(), team_for_passes(given, team_));
    symmetry_ = symmetry;
    factors_ = std::make_shared<Decomposition<W>>(rows_of(a_), decomposition_options());
  }

  void factor() {
    factors_->factor(rows_of(a_));
    is_factored_ = true;
  }

  FactorKind kind() const {
    if (options_.kind != FactorKind::automatic) return options_.kind;
    if (symmetry_ == Symmetry::none) return FactorKind::lu;
    const bool is_definite =
        is_factored_ && symmetry_ == Symmetry::hermitian && inertia().positive == a_.rows();
    return is_definite ? FactorKind::cholesky : FactorKind::ldlt;
  }

  FactorizationCost cost() const {
    if (!factors_) throw Error("the last update was not finished");
    const FactorCost cost = factors_->cost();
    return {std::llround(cost.entries), (kIsComplex<T> ? 4 : 1) * cost.operations,
            whole_bytes(cost), factors_->precision() == Precision::single};
  }

  void solve(std::span<const T> b, std::span<T> x, const SubstitutionOptions& options) const {
    check_regular(factors());
    if (options.operation > Operation::adjoint) throw Error("no such operation");
    check_columns<T>(b, x, options.vectors, a_.rows());
    if (x.empty()) return;
    bool have_digits = true;
    if (options_.refine) {
      have_digits = solve_refined(*factors_, side(options.operation), b.data(), x.data(), options,
                                  team_for_passes(rows_of(a_), team_));
    } else {
      factors_->solve(b.data(), x.data(), options.vectors, options.operation);
    }
    check_in_range<T>(x);
    if (!have_digits)
      throw Error("the matrix is so ill-conditioned that rounding leaves x no correct digit");
  }

  const Decomposition<Wide<T>>& factors() const {
    if (!is_factored_) throw Error("there are no factors: update must factor a matrix first");
    return *factors_;
  }

  Inertia inertia() const {
    if (symmetry_ <= Symmetry::hermitian) return factors().inertia();
    throw Error("only the factors of a Hermitian matrix by cholesky or ldlt show an inertia");
  }

  LogDeterminant<T> log_determinant() const {
    const bool will_do = factors().is_accurate(rows_of(a_));
    const auto [sign, log_abs] =
        (will_do ? factors_ : others(Structure::cheapest))->log_determinant();
    return {T(sign), log_abs};
  }

  std::vector<T> inverse_diagonal() const {
    check_regular(factors());
    std::vector<W> diagonal(a_.rows());
    if (!factors_->is_accurate(rows_of(a_)) || !factors_->invert_diagonal(diagonal.data())) {
      const auto second = others(Structure::one_tree);
      check_regular(*second);
      second->invert_diagonal(diagonal.data());
    }
    std::vector<T> rounded(diagonal.size());
    std::ranges::transform(diagonal, rounded.begin(), [&](W value) {
      return symmetry_ <= Symmetry::hermitian ? T(std::real(value)) : T(value);
    });
    check_in_range<T>(rounded);
    return rounded;
  }

  Csr<T> matrix() const { return copy_of(Converted<T>(rows_of(a_), team_).rows(), team_); }

  const Team& team() const { return team_; }

 private:
  using W = Wide<T>;

  Symmetry checked(const Rows<T>& a) const {
    const std::string_view needing =
        options_.kind == FactorKind::automatic ? "a factorisation" : name(options_.kind);
    check_factorable(a, needing, team_);
    if (options_.kind == FactorKind::lu) return Symmetry::none;
    constexpr std::array kNeeded{Symmetry::none, Symmetry::hermitian, Symmetry::symmetric};
    const Symmetry found =
        checked_symmetry(a, kNeeded[static_cast<int>(options_.kind)], needing, team_);
    return options_.kind == FactorKind::cholesky ? Symmetry::definite : found;
  }

  DecompositionOptions decomposition_options() const {
    const bool may_mix = options_.refine && options_.mixed_precision;
    return {
        .team = team_,
        .blueprint = {.symmetry = symmetry_},
        .precision = may_mix ? std::nullopt : std::optional(Precision::wide),
        .limits = {.solves = static_cast<double>(options_.expected_solves),
                   .product_cycles = tuning::kResidualCycles * static_cast<double>(a_.nonzeros()),
                   .max_memory = options_.max_memory},
        .epsilon = kEpsilon<T>,
        .on_progress = options_.on_factoring};
  }

  static void check_regular(const Decomposition<W>& factors) {
    if (const std::optional<std::int64_t> row = factors.singular_row())
      throw SingularMatrix("the matrix is " + singular_in_words(*row), *row);
  }

  const RefinedMatrix<W>& side(Operation operation) const {
    const std::scoped_lock lock(mutex_);
    const bool is_plain = operation == Operation::plain;
    std::optional<RefinedMatrix<W>>& matrix = sides_[is_plain ? 0 : 1];
    if (matrix) return *matrix;
    const Team team = team_for_passes(rows_of(a_), team_);
    return matrix.emplace(
        is_plain ? DistCsr<W>(rows_of(a_)) : DistCsr<W>(transpose(rows_of(a_), team)), team);
  }

  std::shared_ptr<const Decomposition<W>> others(Structure structure) const {
    const std::scoped_lock lock(mutex_);
    if (others_ && structure <= others_structure_) return others_;
    others_.reset();
    Rows<W> a = rows_of(a_);
    const std::vector<W> inner = symmetry_ == Symmetry::none ? within_blocks(a) : std::vector<W>();
    if (!inner.empty()) a.values = inner.data();
    auto made = std::make_shared<Decomposition<W>>(a, *factors_, structure);
    made->factor_accurately(a);
    others_structure_ = made->is_one_tree() ? Structure::one_tree : structure;
    return others_ = std::move(made);
  }

  FactorizationOptions options_;
  Team team_;
  Csr<W> a_;
  Symmetry symmetry_ = Symmetry::none;
  std::shared_ptr<Decomposition<W>> factors_;
  bool is_factored_ = false;

  // Made when they are first needed.
  mutable std::mutex mutex_;
  mutable std::array<std::optional<RefinedMatrix<W>>, 2> sides_;
  mutable std::shared_ptr<const Decomposition<W>> others_;  // in double precision
  mutable Structure others_structure_ = Structure::cheapest;
};

template <Scalar T>
Factorization<T>::Factorization(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Factorization<T>::Factorization(const Csr<T>& a, const FactorizationOptions& options)
    : state_(std::make_unique<State>(rows_of(a), options, State::Phase::factor)) {}

template <Scalar T>
Factorization<T>::Factorization(const CsrView<T>& a, const FactorizationOptions& options)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), options,
                                     State::Phase::factor)) {}

template <Scalar T>
Factorization<T> Factorization<T>::analyse(const Csr<T>& a, const FactorizationOptions& options) {
  return Factorization(std::make_unique<State>(rows_of(a), options, State::Phase::analysis));
}

template <Scalar T>
Factorization<T> Factorization<T>::analyse(const CsrView<T>& a,
                                           const FactorizationOptions& options) {
  return Factorization(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(),
                                               options, State::Phase::analysis));
}

template <Scalar T>
Factorization<T>::Factorization(Factorization&&) noexcept = default;

template <Scalar T>
Factorization<T>& Factorization<T>::operator=(Factorization&&) noexcept = default;

template <Scalar T>
Factorization<T>::~Factorization() = default;

template <Scalar T>
void Factorization<T>::update(const Csr<T>& a) {
  state_->take(rows_of(a));
  state_->factor();
}

template <Scalar T>
void Factorization<T>::update(const CsrView<T>& a) {
  state_->take(CheckedRows<T>(a, state_->team()).rows());
  state_->factor();
}

template <Scalar T>
Csr<T> Factorization<T>::matrix() const {
  return state_->matrix();
}

template <Scalar T>
FactorKind Factorization<T>::kind() const {
  return state_->kind();
}

template <Scalar T>
FactorizationCost Factorization<T>::cost() const {
  return state_->cost();
}

template <Scalar T>
void Factorization<T>::solve(std::span<const T> b, std::span<T> x,
                             const SubstitutionOptions& options) const {
  state_->solve(b, x, options);
}

template <Scalar T>
std::optional<std::int64_t> Factorization<T>::singular_row() const {
  return state_->factors().singular_row();
}

template <Scalar T>
Inertia Factorization<T>::inertia() const {
  return state_->inertia();
}

template <Scalar T>
LogDeterminant<T> Factorization<T>::log_determinant() const {
  return state_->log_determinant();
}

template <Scalar T>
std::vector<T> Factorization<T>::inverse_diagonal() const {
  return state_->inverse_diagonal();
}

TREADLE_INSTANTIATE_CLASS(Factorization);

}  // namespace treadle
