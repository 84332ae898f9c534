#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <treadle/core/enumerations.hpp>
#include <treadle/core/scalar.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

struct MatrixOptions {
  int threads = 0;  ///< 0: as many as this process may use
  /// How many products will follow, or 0 for many. For only a few, analysis would not pay for
  /// itself, and the matrix stays in compressed rows.
  std::int64_t expected_products = 0;
};

enum class Operation : std::uint8_t { plain, transpose, adjoint };

/// How several vectors lie: one after another, or with their i-th elements side by side.
enum class Order : std::uint8_t { column_major, row_major };

std::string_view name(Operation operation);
std::string_view name(Order order);

/// y = alpha op(A) x + beta y. With beta = 0 the old y is not read.
template <Scalar T>
struct MultiplyOptions {
  T alpha = 1;
  T beta = 0;
  Operation operation = Operation::plain;
  std::int64_t vectors = 1;  ///< in each of x and y
  Order order = Order::column_major;
};

namespace detail {
template <Scalar T>
struct MatrixAccess;
}

/// A sparse matrix, analysed once and stored in the form in which it multiplies fastest.
///
/// It owns its data, and products have the same bits at any thread count. Any number of threads
/// may call its const functions at once. After a move it may only be assigned to or destroyed.
template <Scalar T>
class Matrix {
 public:
  explicit Matrix(const Csr<T>& a, MatrixOptions options = {});
  explicit Matrix(const CsrView<T>& a, MatrixOptions options = {});
  /// Saves a copy where the matrix stays in compressed rows.
  explicit Matrix(Csr<T>&& a, MatrixOptions options = {});

  Matrix(Matrix&&) noexcept;
  Matrix& operator=(Matrix&&) noexcept;
  ~Matrix();

  /// x and y must not overlap. The first transposed or adjoint product of an unsymmetric matrix
  /// builds and keeps the transpose, so that later ones are as fast as plain products.
  void multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options = {}) const;

  /// Sets y = A x for a square matrix, and returns conj(x) . y from the same pass over memory.
  T multiply_dot(std::span<const T> x, std::span<T> y) const;

  /// Takes new values. Where the pattern is the same and the values still suit the format they
  /// are copied into place; otherwise the matrix is analysed again. The size must not change.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

  std::int64_t rows() const;
  std::int64_t cols() const;
  std::int64_t nonzeros() const;
  /// The most threads that a product uses.
  int threads() const;
  /// The memory that the matrix holds now.
  std::int64_t bytes() const;

  /// A short name of the storage format, and a sentence or two on why it was chosen. Both are for
  /// people to read: a later release may choose and word them differently.
  std::string format() const;
  std::string explain() const;

 private:
  friend detail::MatrixAccess<T>;
  class State;
  explicit Matrix(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace treadle
