// Drives methods until the true residual, and not only their recurrence, is small enough.
#pragma once

#include <optional>

#include "solve/driver.hpp"

namespace treadle::detail {

/// The state of one solve. Each cycle of a method starts from the true residual, and nearly every
/// solve needs just one.
template <Scalar T>
class Iteration final : public Driver<T> {
 public:
  Iteration(const System<T>& system, const T* b, const Norms& b_norms, T* x,
            const StoppingCriterion& criterion, const SolveOptions& options);

  Reason run(const Setup<T>& setup, const Allowance& allowed) override;
  /// LSMR can stall well short of what factors reach.
  bool stagnation_is_final(Method method) const override { return method != Method::lsmr; }
  double digits_left() const override { return std::log(std::max(excess(now_), 2.0)); }
  double relative_residual() const override { return residual().plain; }
  using Driver<T>::iterations;

  bool has_converged() const;
  /// Relative to the norms of b.
  Norms residual() const { return now_.over(b_norms_); }
  /// max(1, |b - A x| / |b|) for the x that has only its Dirichlet values.
  double load() const;
  std::optional<double> backward_error() const { return backward_error_; }

 private:
  using Driver<T>::system_;
  using Driver<T>::criterion_;
  struct Watch;

  std::optional<Reason> run_cycle(const Setup<T>& setup, const Allowance& allowed, int& stalls);
  bool goes_on(Watch& watch, double norm, double gradient);
  void accept_least_squares(Method method);
  Reason diagnosis(Reason symptom);

  void recompute_residual();
  void keep_if_best();
  void return_to_best();
  double excess(const Norms& r) const { return criterion_.tolerance.excess(r, b_norms_); }

  const T* b_;
  Norms b_norms_;
  T* x_;

  WorkVector<T> r_ = system_.range().vector();
  bool x_is_zero_ = true;  // and r_ has not been written
  Norms now_ = b_norms_;
  WorkVector<T> best_x_;  // none stands for the start
  Norms best_ = b_norms_;
  std::optional<double> backward_error_;
  bool normal_equations_suffice_ = false;
};

}  // namespace treadle::detail
