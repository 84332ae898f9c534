#include <treadle/mpi/matrix.hpp>

#include <fmt/core.h>

#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "mpi/product.hpp"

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
  State(MPI_Comm ranks, const CompressedLines<T>& lines, std::int64_t length,
        const MatrixOptions& options)
      : spread(checked_spread(ranks, lines, length, options)) {
    Cut<T> cut;
    spread.comm.together(
        [&] { cut = cut_at(lines, spread.window_for(options.exchange), spread.team); });
    product = product_by(options.exchange, std::move(cut), lines.held_by, spread);
  }

  Spread spread;
  std::unique_ptr<SpreadProduct<T>> product;
};

template <Scalar T>
Matrix<T>::Matrix(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Matrix<T> Matrix<T>::from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                               std::span<const T> values, const MatrixOptions& options) {
  const auto lines = lines_of(HeldBy::rows, offsets, columns, values);
  return Matrix(std::make_unique<State>(ranks, lines, cols, options));
}

template <Scalar T>
Matrix<T> Matrix<T>::from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                                  Indices row_indices, std::span<const T> values,
                                  const MatrixOptions& options) {
  const auto lines = lines_of(HeldBy::columns, offsets, row_indices, values);
  return Matrix(std::make_unique<State>(ranks, lines, rows, options));
}

template <Scalar T>
Matrix<T>::Matrix(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>& Matrix<T>::operator=(Matrix&&) noexcept = default;

template <Scalar T>
Matrix<T>::~Matrix() = default;

template <Scalar T>
void Matrix<T>::multiply(std::span<const T> x, std::span<T> y) {
  const MpiCommunicator& comm = state_->spread.ranks;
  bool is_usable = false;
  comm.attempt([&] {
    check_segment("x", std::ssize(x), x_segment());
    check_segment("y", std::ssize(y), y_segment());
    if (overlap(x, y)) throw Error("x and y overlap");
    is_usable = true;
  });
  if (is_usable) {
    state_->product->multiply(x.data(), y.data());
  } else {  // the others await this rank's messages, since a check before them would cost a sum
    state_->product->multiply(Buffer<T>(x_segment().size(), T{}).data(),
                              Buffer<T>(y_segment().size(), T{}).data());
  }
  comm.check();
}

template <Scalar T>
std::int64_t Matrix<T>::rows() const {
  return state_->spread.y.total();
}

template <Scalar T>
std::int64_t Matrix<T>::cols() const {
  return state_->spread.x.total();
}

template <Scalar T>
Segment Matrix<T>::x_segment() const {
  return state_->spread.own(state_->spread.x);
}

template <Scalar T>
Segment Matrix<T>::y_segment() const {
  return state_->spread.own(state_->spread.y);
}

#define TREADLE_INSTANTIATE(T) template class Matrix<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::mpi
