#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "comm/partial.hpp"
#include "core/scalar.hpp"

namespace treadle::detail {

/// y = A x, where A is a matrix, a preconditioner, the inverse by factors or a grid transfer.
///
/// Vectors are this rank's segments, lie in the memory of the back end that made the operator, and
/// do not overlap. Results have the same bits on any team. In one process, calls may run at the
/// same time. On several ranks they are collective, and leave a failure to the next check.
template <Scalar T>
class Operator {
 public:
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// The lengths of y and x on this rank.
  std::int64_t rows() const { return rows_; }
  std::int64_t cols() const { return cols_; }

  virtual void apply(const T* x, T* y) const = 0;

  /// Also returns the real part of conj(x) . y, if that comes from the same pass over memory.
  virtual std::optional<Partial<1>> apply_dot(const T* x, T* y) const {
    apply(x, y);
    return std::nullopt;
  }

  /// y += alpha A x
  virtual void apply_add(Real<T> /*alpha*/, const T* /*x*/, T* /*y*/) const {
    throw std::logic_error("this operator cannot add to y");
  }

  /// y = A' x
  virtual void apply_adjoint(const T* /*x*/, T* /*y*/) const {
    throw std::logic_error("this operator has no adjoint");
  }

 protected:
  Operator(std::int64_t rows, std::int64_t cols) : rows_(rows), cols_(cols) {}

 private:
  std::int64_t rows_;
  std::int64_t cols_;
};

template <Scalar T>
using AnyOperator = std::unique_ptr<Operator<T>>;

/// An operator that is given by functions, like PETSc's MATSHELL.
template <Scalar T>
class ShellOperator final : public Operator<T> {
 public:
  using Function = std::function<void(const T* x, T* y)>;

  ShellOperator(std::int64_t rows, std::int64_t cols, Function plain, Function adjoint = nullptr)
      : Operator<T>(rows, cols), plain_(std::move(plain)), adjoint_(std::move(adjoint)) {}

  void apply(const T* x, T* y) const override { plain_(x, y); }
  void apply_adjoint(const T* x, T* y) const override { adjoint_(x, y); }

 private:
  Function plain_;
  Function adjoint_;
};

}  // namespace treadle::detail
