// Iterative refinement around any method, until x itself is accurate (after LAPACK's dgerfsx).
//
// Each round takes the residual in extra precision, has the method solve for a correction, and adds
// it. A correction over the backward error that it came from shows how A^-1 magnifies residuals,
// and that times the backward error which is left estimates the error of x.
//
// Neither sign is enough alone. A correction misses the errors whose residual is below the depth to
// which it was solved, so the backward error must also be down to that of pivoted LU. And any huge
// x has a small backward error, so the corrections must also have died away.
#pragma once

#include <optional>

#include "solve/driver.hpp"
#include "solve/refinement/precise_iterate.hpp"

namespace treadle::detail {

/// How a refinement came out, after the last attempt.
struct Verdict {
  Reason reason;
  std::optional<double> error_estimate;
  bool is_not_unique;
};

template <Scalar T>
class Refinement final : public Driver<T> {
 public:
  Refinement(const System<T>& system, const T* b, const Norms& b_norms, T* x,
             const StoppingCriterion& criterion, const SolveOptions& options);

  Reason run(const Setup<T>& setup, const Allowance& allowed) override;
  bool stagnation_is_final(Method method) const override {
    return pivots(method) || method == Method::qr;
  }
  double digits_left() const override;
  double relative_residual() const override { return ratio(iterate_.residual_norm(), b_norm_); }
  double backward_error() const { return iterate_.measures().backward_error; }

  /// `choices` are the steps that were taken, and `last` is among them. `residual` is that of x as
  /// the caller gets it, relative to b.
  Verdict finish(const std::vector<Choice>& choices, const Choice& last, const Norms& residual);

 private:
  using Driver<T>::system_;

  std::optional<Reason> refine(const Setup<T>& setup, const Allowance& allowed, double depth);
  double predicted_error() const;
  double aim() const;
  double next_depth() const;
  bool is_accurate(const Setup<T>& setup);
  bool may_hide_rows() const { return iterate_.measures().componentwise_error > kDefaultError<T>; }
  bool is_consistent() const;
  bool leaves_row_space(const Setup<T>& setup) const;
  double drift_of_lsmr() const;
  Reason after_stall(const Setup<T>& setup);
  std::optional<Verdict> fallback_verdict(Reason last) const;
  void start_anew();
  void keep();
  void return_to_best();

  double b_norm_;
  T* x_;  // holds the iterate with the least misfit
  Buffer<T> fetched_b_;
  PreciseIterate<T> iterate_;
  double best_misfit_ = HUGE_VAL;
  bool is_at_best_ = true;

  double change_ = HUGE_VAL;             // |d| / |x| of the last whole correction d
  double contraction_ = 0;               // its size over that of the one before
  double magnification_ = 1;             // an estimate of the condition number, from below
  std::optional<double> settled_error_;  // where the corrections alone say what the error is
  bool is_fast_ = false;                 // whether the last round converged quickly
  bool is_stopped_ = false;
  bool has_null_space_ = false;  // as factors have shown
};

}  // namespace treadle::detail
