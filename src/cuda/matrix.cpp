#include <treadle/cuda/matrix.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "cuda/formats/format.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::cuda {

using namespace detail;

template <DeviceScalar T>
struct Matrix<T>::State {
  State(const Rows<T>& a, const Team& threads)
      : team(threads),
        rows(a.rows),
        cols(a.cols),
        nonzeros(a.nonzeros()),
        format(gpu::make_format(a, team)) {}

  void update(const Rows<T>& a) {
    if (a.rows != rows || a.cols != cols) {
      throw Error(fmt::format("a {} x {} matrix cannot be updated from a {} x {} one", rows, cols,
                              a.rows, a.cols));
    }
    gpu::check_current(device);
    format = gpu::make_format(a, team);  // freeing the old one waits for the queued products
    nonzeros = a.nonzeros();
  }

  int device = gpu::current_device();
  Team team;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t nonzeros;
  gpu::AnyFormat<T> format;
};

template <DeviceScalar T>
Matrix<T>::Matrix(const Csr<T>& a, ThreadOptions options)
    : state_(std::make_unique<State>(rows_of(a), Team(options.threads))) {}

template <DeviceScalar T>
Matrix<T>::Matrix(const CsrView<T>& a, ThreadOptions options)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(),
                                     Team(options.threads))) {}

template <DeviceScalar T>
Matrix<T>::Matrix(Matrix&&) noexcept = default;

template <DeviceScalar T>
Matrix<T>& Matrix<T>::operator=(Matrix&&) noexcept = default;

template <DeviceScalar T>
Matrix<T>::~Matrix() = default;

template <DeviceScalar T>
void Matrix<T>::multiply(Stream stream, std::span<const T> x, std::span<T> y,
                         const MultiplyOptions<T>& options) const {
  if (std::ssize(x) != cols() || std::ssize(y) != rows()) {
    throw Error(fmt::format("x has {} values and y has {}, but the matrix is {} x {}", x.size(),
                            y.size(), rows(), cols()));
  }
  if (overlap(x, y)) throw Error("x and y overlap");
  gpu::check_current(state_->device);
  gpu::check_reachable("x", x);
  gpu::check_reachable("y", y);
  state_->format->multiply({x.data(), y.data(), options.alpha, options.beta}, stream);
}

template <DeviceScalar T>
void Matrix<T>::update(const Csr<T>& a) {
  state_->update(rows_of(a));
}

template <DeviceScalar T>
void Matrix<T>::update(const CsrView<T>& a) {
  state_->update(CheckedRows<T>(a, state_->team).rows());
}

template <DeviceScalar T>
std::int64_t Matrix<T>::rows() const {
  return state_->rows;
}

template <DeviceScalar T>
std::int64_t Matrix<T>::cols() const {
  return state_->cols;
}

template <DeviceScalar T>
std::int64_t Matrix<T>::nonzeros() const {
  return state_->nonzeros;
}

template <DeviceScalar T>
std::int64_t Matrix<T>::bytes() const {
  return state_->format->bytes();
}

template <DeviceScalar T>
std::string Matrix<T>::format() const {
  return state_->format->name();
}

template <DeviceScalar T>
std::string Matrix<T>::explain() const {
  if (nonzeros() == 0) return "There are no entries.";
  const auto entries = static_cast<double>(nonzeros());
  return fmt::format("{} That takes {:.1f} bytes an entry, against {:.1f} for CSR.",
                     state_->format->finding(), static_cast<double>(bytes()) / entries,
                     4 + sizeof(T) + 4 * static_cast<double>(rows() + 1) / entries);
}

template class Matrix<float>;
template class Matrix<double>;

}  // namespace treadle::cuda
