#pragma once

#include <variant>

#include "arrays.hpp"
#include "call.hpp"

namespace treadle::python {

/// A matrix, a solver or factors of any scalar type, which Python threads may share. Calls run
/// without the GIL under a shared lock, and an update under an exclusive one.
template <template <class> class Of>
class Shared {
 public:
  /// As ForeignMatrix::make, which `source` has too.
  template <class Source, class Options, class... Hints>
  Shared(const Source& source, const Options& options, const Hints&... hints_for)
      : threads_{options.threads}, held_(made(source, options, hints_for...)) {}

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
          a->lend<T>(threads_.asked, [&](const auto& csr) { held.update(csr); });
        },
        held_);
  }

  /// The Csr that `copy(held)` returns, as the parts of a SciPy matrix.
  template <class Copy>
  nb::object entries(const Copy& copy) const {
    auto any = use([&](const auto& held) -> detail::OfAnyScalar<Csr> { return copy(held); });
    return std::visit([](auto& csr) { return to_python(std::move(csr)); }, any);
  }

  nb::object matrix() const {
    return entries([](const auto& held) { return held.matrix(); });
  }

 private:
  template <class Source, class Options, class... Hints>
  detail::OfAnyScalar<Of> made(const Source& source, Options options,
                               const Hints&... hints_for) const {
    const ForkGuard guard;
    const Call call(threads_);
    options.threads = threads_.to_build_for();
    return source->template make<Of>(options, hints_for...);
  }

  Threads threads_;
  detail::OfAnyScalar<Of> held_;
  mutable LockQueue queue_;
};

}  // namespace treadle::python
