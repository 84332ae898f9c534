#include <treadle/mpi/matrix.hpp>

#include <fmt/core.h>

#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "mpi/exchanges/exchange.hpp"

namespace treadle::detail {
namespace {

void check_segment(std::string_view vector_name, std::int64_t length, mpi::Segment own) {
  if (length == own.size()) return;
  throw Error(fmt::format("{} has {} values, but this rank's segment has {}", vector_name, length,
                          own.size()));
}

}  // namespace
}  // namespace treadle::detail

namespace treadle::mpi {

using namespace detail;

template <Scalar T>
class Matrix<T>::State {
 public:
  explicit State(HeldMatrix<T> a)
      : comm(a.comm),
        rows(a.csr.row_map.without_ghosts()),
        columns(a.csr.column_map.without_ghosts()),
        product(comm.together([&] { return make_product(std::move(a)); })) {}

  Communicator comm;
  IndexMap rows;
  IndexMap columns;
  LaidOutProduct<T> product;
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
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y) {
  const Communicator& comm = state_->comm;
  bool is_usable = false;
  comm.attempt([&] {
    check_segment("x", std::ssize(x), x_segment());
    check_segment("y", std::ssize(y), y_segment());
    if (overlap(x, y)) throw Error("x and y overlap");
    is_usable = true;
  });
  if (is_usable) {
    state_->product.op->apply(x.data(), y.data());
  } else {  // the others await this rank's messages, since a check before them would cost a sum
    state_->product.op->apply(Buffer<T>(x_segment().size(), T{}).data(),
                              Buffer<T>(y_segment().size(), T{}).data());
  }
  comm.check();
}

template <Scalar T>
std::int64_t Matrix<T>::rows() const {
  return state_->rows.global_size();
}

template <Scalar T>
std::int64_t Matrix<T>::cols() const {
  return state_->columns.global_size();
}

template <Scalar T>
Segment Matrix<T>::x_segment() const {
  return segment_of(state_->columns);
}

template <Scalar T>
Segment Matrix<T>::y_segment() const {
  return segment_of(state_->rows);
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
