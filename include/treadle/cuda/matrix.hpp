#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <treadle/cuda/stream.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle::cuda {

/// y = alpha A x + beta y. With beta = 0 the old y is not read.
template <DeviceScalar T>
struct MultiplyOptions {
  T alpha = 1;
  T beta = 0;
};

/// A sparse matrix from the host's memory, analysed there and stored on the current device.
///
/// It owns its data, and products have the same bits on every run. They may run at the same time,
/// from any threads and on any streams. After a move it may only be assigned to or destroyed.
template <DeviceScalar T>
class Matrix {
 public:
  explicit Matrix(const Csr<T>& a, ThreadOptions options = {});
  explicit Matrix(const CsrView<T>& a, ThreadOptions options = {});

  Matrix(Matrix&&) noexcept;
  Matrix& operator=(Matrix&&) noexcept;
  ~Matrix();

  /// Queues the product, and does not wait for it. x and y must not overlap.
  void multiply(Stream stream, std::span<const T> x, std::span<T> y,
                const MultiplyOptions<T>& options = {}) const;

  /// Takes a matrix of the same size, and analyses and stores it anew. Products that are queued
  /// finish with the old one, and none may be started during the call. A failure changes nothing.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

  std::int64_t rows() const;
  std::int64_t cols() const;
  std::int64_t nonzeros() const;
  /// The device memory that the matrix holds.
  std::int64_t bytes() const;

  /// As those of treadle::Matrix, for people to read.
  std::string format() const;
  std::string explain() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treadle::cuda
