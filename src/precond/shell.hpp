#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "precond/precond.hpp"

namespace treadle::detail {

/// The caller's own function, like PETSc's PCSHELL.
template <Scalar T>
class ShellPrecond final : public Precond<T> {
 public:
  ShellPrecond(const IndexMap& map, typename ShellOperator<T>::Function function)
      : Precond<T>(map.owned()), comm_(map.comm()), function_(std::move(function)) {}

  /// It may be collective, so it is called even on a rank that has failed.
  void apply(const T* r, T* z) const override try { function_(r, z); } catch (...) {
    comm_.attempt([] { std::rethrow_exception(std::current_exception()); });
  }

 private:
  Communicator comm_;
  typename ShellOperator<T>::Function function_;
};

template <Scalar T>
AnyPrecond<T> make_shell(const Host& /*host*/, const PrecondMatrix<T>& a,
                         const PrecondOptions<T>& options) {
  return std::make_unique<ShellPrecond<T>>(a.csr.column_map, options.callers);
}

}  // namespace treadle::detail
