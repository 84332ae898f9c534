#pragma once

#include <variant>

#include "arrays.hpp"
#include "call.hpp"

namespace treadle::python {

/// A Matrix, Solver or Cholesky of any scalar type, which Python threads may share. Calls run
/// without the GIL under a shared lock, and an update under an exclusive one.
template <template <class> class Of>
class Shared {
 public:
  /// As ForeignMatrix::make.
  template <class Options, class... Hints>
  Shared(const Sparse& a, const Options& options, const Hints&... hints_for)
      : threads_{options.threads}, held_(made(a, options, hints_for...)) {}

  template <class Work>
  auto use(const Work& work) const {
    const ForkGuard guard;
    const Lock lock(queue_, LockMode::shared);
    const Call call(threads_);
    return std::visit(work, held_);
  }

  void update(const Sparse& a) {
    if (a->values.index() != held_.index()) throw nb::type_error("the matrices differ in type");
    const ForkGuard guard;
    const Lock lock(queue_, LockMode::exclusive);
    const Call call(threads_);
    std::visit(
        [&]<Scalar T>(Of<T>& held) {
          a->lend<T>(threads_.asked, [&](const auto& csr) { renew(held, csr); });
        },
        held_);
  }

 private:
  template <class Options, class... Hints>
  detail::OfAnyScalar<Of> made(const Sparse& a, Options options, const Hints&... hints_for) const {
    const ForkGuard guard;
    const Call call(threads_);
    options.threads = threads_.to_build_for();
    return a->make<Of>(options, hints_for...);
  }

  template <class Held, class Given>
  static void renew(Held& held, const Given& a) {
    if constexpr (requires { held.factor(a); }) {
      held.factor(a);
    } else {
      held.update(a);
    }
  }

  Threads threads_;
  detail::OfAnyScalar<Of> held_;
  mutable LockQueue queue_;
};

}  // namespace treadle::python
