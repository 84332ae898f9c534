#include <treadle/sparse/matrix.hpp>

#include <fmt/core.h>

#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "core/named.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/checked_rows.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/formats/merge_csr.hpp"
#include "sparse/matrix_access.hpp"
#include "sparse/plan.hpp"

namespace treadle {

using detail::Plan;
using detail::Rows;
using detail::Team;

std::string_view name(Operation operation) {
  return detail::name_among("operation", operation, {"plain", "transpose", "adjoint"});
}

std::string_view name(Order order) {
  return detail::name_among("order", order, {"column-major", "row-major"});
}

namespace {

void check_length(const char* name, std::size_t length, std::int64_t needed, std::int64_t vectors) {
  if (std::cmp_equal(length / vectors, needed) && length % vectors == 0) return;
  const std::string need =
      vectors == 1 ? fmt::format("{}", needed) : fmt::format("{} vectors of {}", vectors, needed);
  throw Error(fmt::format("{} has {} values, but the product needs {}", name, length, need));
}

}  // namespace

template <Scalar T>
class Matrix<T>::State {
 public:
  /// `spare`, if given, owns the arrays of `a`, and may be moved from.
  State(const Rows<T>& a, const MatrixOptions& options, Csr<T>* spare = nullptr)
      : rows(a.rows),
        cols(a.cols),
        nonzeros(a.nonzeros()),
        team(options.threads),
        expected_products_(options.expected_products) {
    if (expected_products_ < 0) throw Error("expected_products cannot be negative");
    plan_ = analyse(a, spare);
  }

  detail::Wide<T> multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options,
                           bool dot) const {
    const bool plain = options.operation == Operation::plain;
    const std::int64_t x_length = plain ? cols : rows;
    const std::int64_t y_length = plain ? rows : cols;
    if (options.vectors < 1) throw Error("a product needs at least one vector");
    check_length("x", x.size(), x_length, options.vectors);
    check_length("y", y.size(), y_length, options.vectors);
    if (detail::overlap(x, y)) throw Error("x and y overlap");
    const Plan<T>& chosen = plain ? plan() : transposed(options.operation);
    const detail::Operands<T> operands{x.data(),      y.data(),     y_length, x_length,
                                       options.alpha, options.beta, dot};
    const Team workers = team.sized_for(chosen.cycles * options.vectors);
    if (options.vectors == 1) return chosen.format->multiply(operands, workers);
    chosen.format->multiply_block({operands, options.vectors, options.order == Order::row_major},
                                  workers);
    return {};
  }

  void update(const Rows<T>& a) {
    if (a.rows != rows || a.cols != cols) {
      throw Error(fmt::format("a {} x {} matrix cannot be updated from a {} x {} one", rows, cols,
                              a.rows, a.cols));
    }
    transposed_ = {};
    // An update that fails or throws may leave a mixture of old and new values.
    if (Plan<T> old = std::exchange(plan_, {});
        old.format && a.nonzeros() == nonzeros && old.format->update_values(a, team_for(a, team))) {
      plan_ = std::move(old);
      return;
    }
    plan_ = analyse(a, nullptr);
    nonzeros = a.nonzeros();
  }

  const Plan<T>& plan() const {
    if (!plan_.format)
      throw Error("the matrix is empty, because its last update ran out of memory");
    return plan_;
  }

  Csr<T> entries() const { return plan().format->to_csr(team.sized_for(plan().cycles)); }

  std::int64_t bytes() const {
    const std::scoped_lock lock(transposing_);
    std::int64_t total = plan().format->bytes();
    for (const auto& other : transposed_)
      total += other && other->format ? other->format->bytes() : 0;
    return total;
  }

  const std::int64_t rows;
  const std::int64_t cols;
  std::int64_t nonzeros;
  const Team team;

 private:
  Plan<T> analyse(const Rows<T>& a, Csr<T>* spare) const {
    Plan<T> made = make_plan(a, expected_products_, team);
    if (!made.format) {
      made.format = detail::make_merge_csr(spare ? std::move(*spare) : copy_of(a, team));
    }
    return made;
  }

  const Plan<T>& transposed(Operation operation) const {
    const bool conjugated = detail::kIsComplex<T> && operation == Operation::adjoint;
    if (plan().symmetric && !conjugated) return plan();
    const std::scoped_lock lock(transposing_);
    std::optional<Plan<T>>& kept = transposed_[conjugated ? 1 : 0];
    if (!kept) kept = plan_transpose(conjugated);
    return kept->format ? *kept : plan();
  }

  /// The plan has no format if the matrix is its own transpose.
  Plan<T> plan_transpose(bool conjugated) const {
    Csr<T> a = entries();
    const auto mirror = conjugated ? detail::Mirror::conjugate : detail::Mirror::stored;
    if (rows == cols && !find_asymmetry(detail::rows_of(a), mirror, team)) return {};
    a = conjugated ? adjoint(detail::rows_of(a), team) : transpose(detail::rows_of(a), team);
    return analyse(detail::rows_of(a), &a);
  }

  std::int64_t expected_products_;
  Plan<T> plan_;
  mutable std::mutex transposing_;
  mutable std::array<std::optional<Plan<T>>, 2> transposed_;  // and adjoint; made on first use
};

template <Scalar T>
Matrix<T>::Matrix(const Csr<T>& a, MatrixOptions options)
    : state_(std::make_unique<State>(detail::rows_of(a), options)) {}

template <Scalar T>
Matrix<T>::Matrix(const CsrView<T>& a, MatrixOptions options)
    : state_(std::make_unique<State>(detail::CheckedRows<T>(a, Team(options.threads)).rows(),
                                     options)) {}

template <Scalar T>
Matrix<T>::Matrix(Csr<T>&& a, MatrixOptions options) {
  Csr<T> taken = std::move(a);
  state_ = std::make_unique<State>(detail::rows_of(taken), options, &taken);
}

template <Scalar T>
Matrix<T>::Matrix(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Matrix<T>::Matrix(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>& Matrix<T>::operator=(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>::~Matrix() = default;

template <Scalar T>
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y,
                         const MultiplyOptions<T>& options) const {
  state_->multiply(x, y, options, /*dot=*/false);
}

template <Scalar T>
T Matrix<T>::multiply_dot(std::span<const T> x, std::span<T> y) const {
  if (rows() != cols()) {
    throw Error(fmt::format("multiply_dot needs a square matrix, not {} x {}", rows(), cols()));
  }
  return static_cast<T>(state_->multiply(x, y, {}, /*dot=*/true));
}

template <Scalar T>
void Matrix<T>::update(const Csr<T>& a) {
  state_->update(detail::rows_of(a));
}

template <Scalar T>
void Matrix<T>::update(const CsrView<T>& a) {
  state_->update(detail::CheckedRows<T>(a, state_->team).rows());
}

template <Scalar T>
std::int64_t Matrix<T>::rows() const {
  return state_->rows;
}

template <Scalar T>
std::int64_t Matrix<T>::cols() const {
  return state_->cols;
}

template <Scalar T>
std::int64_t Matrix<T>::nonzeros() const {
  return state_->nonzeros;
}

template <Scalar T>
int Matrix<T>::threads() const {
  return state_->team.size();
}

template <Scalar T>
std::int64_t Matrix<T>::bytes() const {
  return state_->bytes();
}

template <Scalar T>
std::string Matrix<T>::format() const {
  return state_->plan().name;
}

template <Scalar T>
std::string Matrix<T>::explain() const {
  return state_->plan().reason;
}

template <Scalar T>
Matrix<T> detail::MatrixAccess<T>::make(const Rows<T>& a, const Team& team) {
  return Matrix<T>(std::make_unique<typename Matrix<T>::State>(a, options_for_a_solve(team)));
}

template <Scalar T>
void detail::MatrixAccess<T>::update(Matrix<T>& matrix, const Rows<T>& a) {
  matrix.state_->update(a);
}

template <Scalar T>
Csr<T> detail::MatrixAccess<T>::entries(const Matrix<T>& matrix) {
  return matrix.state_->entries();
}

template <Scalar T>
double detail::MatrixAccess<T>::cycles(const Matrix<T>& matrix) {
  return static_cast<double>(matrix.state_->plan().cycles);
}

TREADLE_INSTANTIATE_CLASS(Matrix);
#define TREADLE_INSTANTIATE(T) template struct detail::MatrixAccess<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle
