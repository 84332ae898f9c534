#include <treadle/mpi/matrix.hpp>

#include <fmt/core.h>
#include <algorithm>

#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "mpi/exchanges/exchange.hpp"

namespace treadle::detail {
namespace {

void check_segment(std::string_view vector_name, std::int64_t length, std::int64_t own,
                   std::int64_t vectors) {
  if (length == own * vectors) return;
  throw Error(fmt::format("{} has {} values, but this rank's segment has {}{}", vector_name, length,
                          own,
                          vectors == 1 ? "" : fmt::format(" for each of {} vectors", vectors)));
}

}  // namespace
}  // namespace treadle::detail

namespace treadle::mpi {

using namespace detail;

template <Scalar T>
class Matrix<T>::State {
 public:
  explicit State(HeldMatrix<T> a)
      : shape(a.emptied()),
        product(shape.comm.together([&] { return make_product(std::move(a)); })) {}

  template <class Make>
  void update(const Make& make) {
    product = shape.comm.together([&] { return make_product(make()); });
  }

  /// The others await this rank's messages whatever it was given, since a check before them would
  /// cost a sum.
  void multiply_plainly(std::span<const T> x, std::span<T> y) const {
    const Operator<T>& op = *product.op;
    bool is_usable = false;
    shape.comm.attempt([&] {
      check(x, y, op.cols(), op.rows(), 1);
      is_usable = true;
    });
    if (is_usable) {
      op.apply(x.data(), y.data());
    } else {
      op.apply(Buffer<T>(op.cols(), T{}).data(), Buffer<T>(op.rows(), T{}).data());
    }
    shape.comm.check();
  }

  /// A transpose is the adjoint, for the conjugates.
  void multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& how) const {
    const Operator<T>& op = *product.op;
    const bool is_plain = how.operation == Operation::plain;
    const std::int64_t cols = is_plain ? op.cols() : op.rows();
    const std::int64_t rows = is_plain ? op.rows() : op.cols();
    if (how.operation > Operation::adjoint) throw Error("no such operation");
    if (how.vectors < 1 || (how.vectors > 1 && how.order != Order::column_major))
      throw Error("on ranks there must be one vector, or several in column-major order");
    check(x, y, cols, rows, how.vectors);
    const bool conjugates = kIsComplex<T> && how.operation == Operation::transpose;
    Buffer<T> turned(conjugates ? cols : 0);
    Buffer<T> image(rows);
    shape.comm.check();
    for (std::int64_t j = 0; j < how.vectors; ++j) {
      const T* from = x.data() + j * cols;
      if (conjugates) from = std::transform(from, from + cols, turned.data(), conjugate<T>) - cols;
      is_plain ? op.apply(from, image.data()) : op.apply_adjoint(from, image.data());
      for (std::int64_t i = 0; i < rows; ++i) {
        T& to = y[j * rows + i];
        const T term = how.alpha * (conjugates ? conjugate(image[i]) : image[i]);
        to = how.beta == T{} ? term : term + how.beta * to;
      }
    }
  }

  HeldMatrix<T> shape;
  LaidOutProduct<T> product;

 private:
  static void check(std::span<const T> x, std::span<T> y, std::int64_t cols, std::int64_t rows,
                    std::int64_t vectors) {
    check_segment("x", std::ssize(x), cols, vectors);
    check_segment("y", std::ssize(y), rows, vectors);
    if (overlap(x, y)) throw Error("x and y overlap");
  }
};

template <Scalar T>
Matrix<T>::Matrix(Csr<T> a) : state_(std::make_unique<State>(std::move(*a.held_))) {}

template <Scalar T>
Matrix<T>::Matrix(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Matrix<T> Matrix<T>::from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                               std::span<const T> values, const MatrixOptions& options) {
  return Matrix(std::make_unique<State>(
      hold_lines(ranks, Layout::rows, cols, offsets, columns, values, options)));
}

template <Scalar T>
Matrix<T> Matrix<T>::from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                                  Indices row_indices, std::span<const T> values,
                                  const MatrixOptions& options) {
  return Matrix(std::make_unique<State>(
      hold_lines(ranks, Layout::columns, rows, offsets, row_indices, values, options)));
}

template <Scalar T>
Matrix<T>::Matrix(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>& Matrix<T>::operator=(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>::~Matrix() = default;

template <Scalar T>
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y, const MultiplyOptions<T>& options) {
  if (options.alpha == T{1} && options.beta == T{} && options.operation == Operation::plain &&
      options.vectors == 1) {
    state_->multiply_plainly(x, y);
  } else {
    state_->shape.comm.together([&] { state_->multiply(x, y, options); });
  }
}

template <Scalar T>
void Matrix<T>::update(Indices offsets, Indices indices, std::span<const T> values) {
  state_->update([&] { return state_->shape.with_lines(offsets, indices, values); });
}

template <Scalar T>
void Matrix<T>::update(Triplets<T> entries) {
  state_->update([&] { return state_->shape.with_entries(std::move(entries)); });
}

template <Scalar T>
std::int64_t Matrix<T>::rows() const {
  return state_->shape.csr.row_map.global_size();
}

template <Scalar T>
std::int64_t Matrix<T>::cols() const {
  return state_->shape.csr.column_map.global_size();
}

template <Scalar T>
Segment Matrix<T>::x_segment() const {
  return segment_of(state_->shape.csr.column_map);
}

template <Scalar T>
Segment Matrix<T>::y_segment() const {
  return segment_of(state_->shape.csr.row_map);
}

template <Scalar T>
std::string Matrix<T>::format() const {
  return state_->product.main_block->format();
}

template <Scalar T>
int Matrix<T>::threads() const {
  return state_->product.main_block->threads();
}

TREADLE_INSTANTIATE_CLASS(Matrix);

}  // namespace treadle::mpi
