// The outer loop of one solve, which tests the residual (Iteration) or the error (Refinement).
#pragma once

#include <optional>
#include <vector>

#include "solve/convergence_rate.hpp"
#include "solve/system.hpp"

namespace treadle::detail {

template <Scalar T>
class Driver {
 public:
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Goes on from the x at hand, and leaves the best one. It gives up once the rest seems to need
  /// more iterations than are `allowed`.
  virtual Reason run(const Setup<T>& setup, const Allowance& allowed) = 0;
  /// Whether no other method would get further than this one, once it stagnates.
  virtual bool stagnation_is_final(Method method) const = 0;
  /// ln of the factor by which the residual has yet to fall.
  virtual double digits_left() const = 0;
  /// |b - A x| / |b|
  virtual double relative_residual() const = 0;

  /// As the factors of the last step that ran have shown it.
  std::optional<Inertia> inertia;

  std::int64_t iterations() const { return std::ssize(history_) - 1; }
  const std::vector<double>& history() const { return history_; }

 protected:
  Driver(const System<T>& system, const StoppingCriterion& criterion, const SolveOptions& options)
      : system_(system), criterion_(criterion), options_(options) {}

  bool has_iterations_left() const { return iterations() < criterion_.max_iterations; }

  /// Records an iteration. Returns false if the caller wants no more.
  bool record(double residual) {
    history_.push_back(residual);
    return !options_.progress || options_.progress({iterations(), residual});
  }

  const System<T>& system_;
  StoppingCriterion criterion_;
  const SolveOptions& options_;
  std::vector<double> history_;
};

/// A cycle for x, whose residual `from` has these norms. Sets r = from / unit (see Cycle).
template <Scalar T>
Cycle<T> scaled_cycle(const System<T>& system, Method method, RowScaling scaling, const T* from,
                      const Norms& norms, T* r, T* x) {
  using R = Real<T>;
  const R plain = power_of_two_below<R>(norms.plain);
  const R equilibrated = power_of_two_below<R>(norms.equilibrated);
  R unit = plain;
  if (scaling == RowScaling::weighted) {
    unit = equilibrated;
  } else if (is_lanczos(method)) {  // r . z is about the product of the two norms of r
    unit = std::ldexp(R{1}, (std::ilogb(plain) + std::ilogb(equilibrated)) / 2);
  }
  system.normalise(from, r, unit, scaling);
  if (scaling == RowScaling::plain || !system.properties().is_neumann()) system.project_residual(r);
  return {x, r, unit, scaling == RowScaling::weighted ? 1 : double{unit} / plain};
}

/// The reason for a failure, where the status alone shows one.
constexpr std::optional<Reason> reason_for(Status status) {
  switch (status) {
    case Status::indefinite:
      return Reason::indefinite;
    case Status::singular:
      return Reason::singular;
    case Status::overflow:
      return Reason::overflow;
    case Status::stalled:
      return Reason::too_slow;
    default:
      return std::nullopt;
  }
}

}  // namespace treadle::detail
