// The user's Python functions, as a solver calls them. They are borrowed: the package keeps them
// alive, where the garbage collector can see them.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <treadle/scan/detail/arrays.hpp>
#include <treadle/solve/solver.hpp>

#include "arrays.hpp"
#include "call.hpp"

namespace treadle::python {

/// Null for None. The function gets a copy of x, which it may keep or change.
template <Scalar T>
LinearMap<T> linear_map(nb::handle function) {
  if (function.is_none()) return nullptr;
  return [function](std::span<const T> x, std::span<T> y) {
    std::vector<T> copy(x.begin(), x.end());
    Call::call_back([&] {
      const auto result = nb::cast<Input>(function(to_python(std::move(copy))));
      detail::check_length("the result", result.size(), y.size());
      std::ranges::copy(elements<const T>(result), y.begin());
    });
  };
}

/// A matrix that is known by its products, with the interface that Shared makes a solver from.
struct Operator {
  std::int64_t rows;
  std::int64_t cols;
  nb::handle multiply;
  nb::handle adjoint;  ///< None if it is Hermitian
  Input like;          ///< any array of its type

  const Operator* operator->() const { return this; }

  template <template <class> class Of, class Hints>
  detail::OfAnyScalar<Of> make(const SolverOptions& options, const Hints& hints_for) const {
    std::optional<detail::OfAnyScalar<Of>> made;
    with_scalar_type(like, [&]<Scalar T>(T) {
      const LinearOperator<T> a{rows, cols, linear_map<T>(multiply), linear_map<T>(adjoint),
                                adjoint.is_none()};
      made.emplace(Of<T>(a, options, hints_for(T{})));
    });
    return std::move(made).value();  // NOLINT(*-optional-access): value() checks
  }
};

}  // namespace treadle::python
