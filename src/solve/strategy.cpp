#include "solve/strategy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "direct/cost.hpp"
#include "solve/cost_model.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

using P = Preconditioner;

constexpr const char* kGivenMoreTime = "It is the best that iterates, given more time.";

class Strategy {
 public:
  Strategy(const Properties& a, const SolverOptions& options, const StoppingCriterion& criterion,
           bool has_near_null)
      : a_(a),
        costs_(a, options.expected_solves),
        refines_(criterion.refines),
        has_near_null_(has_near_null),
        method_(options.method),
        preconditioner_(a.has_entries || options.preconditioner != P::automatic
                            ? options.preconditioner
                            : P::none),
        digits_(-std::log(std::clamp(criterion.tolerance.rtol, criterion.tolerance.epsilon, 0.5))),
        last_iterations_(
            method_ != Method::automatic
                ? kNoLimit
                : std::max<double>(tuning::kLastIterations, options.max_iterations.value_or(0))) {}

  std::vector<Attempt> build() && {
    if (is_direct(method_)) {
      attempts_.push_back({method_, P::none, kNoLimit, "It was asked for."});
    } else if (method_ == Method::lsmr || !a_.is_square()) {
      least_squares();
    } else if (preconditioner_ != P::automatic) {
      with_named_preconditioner();
    } else if (is_lanczos(method_) || (method_ == Method::automatic && a_.hermitian)) {
      a_.may_be_definite() ? definite() : indefinite();
    } else {
      general();
    }
    add_pivoted(kNoLimit, "Nothing else is left.");
    if (a_.on_device && preconditioner_ == P::automatic) restrict_to_device();
    return std::move(attempts_);
  }

 private:
  void definite() {
    const char* const gist = "Such a matrix is likely definite";
    if (refines_ && a_.nonzeros <= tuning::kTrivialEntries) {
      const char* const why = "The matrix is so small that factors cost next to nothing.";
      add_cholesky(costs_.solves() * tuning::kTrivialCycles, why);
      add_pivoted(tuning::kTrivialCycles, why);
    }
    if (a_.statistics.has_negative_mass()) {
      add_pivoted_if_sooner(gamble(Method::minres, P::jacobi));
    }
    // Edge elements and plates look diagonally dominant. If Jacobi shows that they are not, neither
    // are the constants of use to multigrid.
    const bool is_beyond_multigrid = may_factor() && prefers_jacobi() && is_unlike_diffusion() &&
                                     !has_near_null_ &&
                                     a_.statistics.least_eigenvalue() >= tuning::kLargeExcess;
    if (prefers_jacobi()) {
      add_definite_if_sooner(jacobi_forecast(Method::cg));
      add(Method::cg, P::jacobi,
          is_beyond_multigrid ? tuning::kCheapIterations : jacobi_iterations(),
          fmt::format("{}, and should be solved before multigrid has paid for its set-up.", gist));
    }
    if (!is_beyond_multigrid) {
      add_definite_if_sooner(multigrid_forecast());
      add(Method::cg, P::amg, tuning::kMultigridIterations,
          prefers_jacobi() ? "Multigrid reaches the smooth errors that Jacobi leaves."
                           : fmt::format("{}, and Jacobi would need some {:.0f} iterations.", gist,
                                         jacobi_need()));
    }
    if (!is_small() && !a_.on_device) add_after_indefinite(tuning::kCheapIterations);
    add_cholesky(fair_cycles(), "A factor costs more, but does not depend on convergence.");
    add_fair_pivoted();
    add(Method::cg, P::amg, last_iterations_, kGivenMoreTime);
    add(Method::cg, P::jacobi, last_iterations_, "It needs the least memory.");
    add_after_indefinite(last_iterations_);
    add_cholesky(kNoLimit, "Iterations have failed.");
  }

  void indefinite() {
    const bool has_schur = a_.is_saddle_point() && !is_cg(method_);
    add_pivoted_if_sooner(has_schur ? schur_forecast() : gamble(Method::minres, P::jacobi));
    if (has_schur) add_schur(tuning::kMultigridIterations);
    add_fair_pivoted();
    if (has_schur) add_schur(last_iterations_);
    add(Method::minres, P::jacobi, last_iterations_, "It takes any symmetric matrix.");
  }

  void general() {
    const bool one_sign = a_.statistics.has_one_sign();
    const bool is_diffusive = one_sign && a_.skew_share <= tuning::kMostSkewShare;
    const bool lacks_diagonal = 2 * a_.statistics.coupled.zero > a_.rows;
    double forecast = gamble(Method::bicgstab, P::ilu0);
    if (a_.is_saddle_point()) {
      forecast = schur_forecast();
    } else if (one_sign && !a_.statistics.has_negative_mass()) {
      forecast = is_diffusive ? multigrid_forecast() : incomplete_forecast();
      if (is_diffusive && prefers_jacobi()) forecast = jacobi_forecast(Method::bicgstab);
    }
    add_pivoted_if_sooner(forecast);

    if (a_.is_saddle_point()) add_schur(tuning::kMultigridIterations);
    if (is_diffusive) {
      if (prefers_jacobi()) {
        add(Method::bicgstab, P::jacobi, jacobi_iterations() / 2,
            "The diagonal is strong enough to finish before multigrid has paid for its set-up.");
      }
      add(Method::bicgstab, P::amg, tuning::kMultigridIterations / 2,
          "The matrix is close to a symmetric one, as where diffusion outweighs convection.");
    }
    if (lacks_diagonal)
      add_pivoted(fair_cycles(), "Iterations need a diagonal, and most of it is zero.");
    add(Method::bicgstab, P::ilu0, tuning::kCheapIterations,
        "Incomplete factors follow a flow, and BiCGStab needs little memory.");
    if (!lacks_diagonal) add_fair_pivoted();
    if (a_.is_saddle_point() && may_factor()) add_schur(last_iterations_);
    if (is_diffusive && may_factor())
      add(Method::bicgstab, P::amg, last_iterations_, kGivenMoreTime);
    add(Method::gmres, P::ilu0, last_iterations_, "GMRES never lets the residual grow.");
    add(Method::gmres, P::jacobi, last_iterations_, "Incomplete factors can be unstable.");
  }

  void least_squares() {
    // Scaling the columns of a wide matrix would change which solution is found.
    const bool wide = a_.is_wide();
    const P usual = wide ? P::none : P::jacobi;
    const P scaling = preconditioner_ == P::automatic ? usual : preconditioner_;
    const char* const why = scaling == P::none && wide
                                ? "It finds the solution of least norm."
                                : "It minimises |b - A x| without forming A' A.";
    add_qr(std::max(tuning::kTrivialCycles,
                    tuning::kQuickQrCyclesPerEntry * static_cast<double>(a_.nonzeros)),
           "One side of the matrix is short, and QR does not depend on convergence.");
    if ((!wide || refines_) && a_.has_heavy_rows()) {
      add_pivoted(fair_cycles(),
                  "Some rows far outweigh the others, which iterations would neglect.");
    }
    if (may_factor()) add(Method::lsmr, scaling, tuning::kCheapIterations, why);
    add_qr(tuning::kQuickLuCycles, "It costs more, but does not depend on convergence.");
    add_fair_pivoted();
    add_qr(fair_cycles(), "It needs little memory, and loses fewer digits than LU.");
    add(Method::lsmr, scaling, may_factor() ? last_iterations_ : kNoLimit, why);
  }

  void with_named_preconditioner() {
    const P m = preconditioner_;
    if (method_ != Method::automatic) {
      add(method_, m, kNoLimit, "It was asked for.");
      return;
    }
    const bool is_definite = traits_of(m).form == Form::definite;
    const bool varies = traits_of(m).form == Form::varying;
    if (a_.may_be_definite())
      add(Method::cg, m, last_iterations_, "The matrix is likely definite.");
    if (a_.hermitian && is_definite) {
      add(Method::minres, m, last_iterations_, "It takes any symmetric matrix.");
      attempts_.back().only_if_indefinite = a_.may_be_definite();
    } else if (!a_.hermitian && !varies) {
      add(Method::bicgstab, m, tuning::kCheapIterations,
          "It takes any square matrix, in little memory.");
    }
    add(varies ? Method::fgmres : Method::gmres, m, last_iterations_,
        "It takes any square matrix and any preconditioner.");
  }

  /// A device has no factors, complete or not, and so no Schur preconditioner either.
  void restrict_to_device() {
    for (Attempt& attempt : std::exchange(attempts_, {})) {
      if (is_direct(attempt.method) || attempt.preconditioner == P::schur) continue;
      if (attempt.preconditioner == P::ilu0) {
        stand_in_for_ilu(attempt);
      } else {
        add_or_prolong(std::move(attempt));
      }
    }
    if (method_ == Method::automatic) {
      add_or_prolong(attempt_of(Method::gmres, P::jacobi, last_iterations_,
                                "It takes any square matrix, and a GPU has no factors."));
    }
  }

  /// Jacobi, and after it multigrid, if the diagonal allows that and it has not had its turn.
  void stand_in_for_ilu(const Attempt& ilu) {
    const double iterations = ilu.budget / costs_.iteration(ilu.method, P::ilu0);
    const bool tries_multigrid =
        a_.statistics.has_one_sign() && !a_.statistics.has_negative_mass() &&
        std::ranges::count(attempts_, P::amg, &Attempt::preconditioner) == 0;
    add_or_prolong(attempt_of(ilu.method, P::jacobi,
                              tries_multigrid ? tuning::kCheapIterations : iterations,
                              "A GPU has no incomplete factors, and Jacobi costs least."));
    if (!tries_multigrid) return;
    add_or_prolong(attempt_of(ilu.method, P::amg, tuning::kMultigridIterations / 2,
                              "Multigrid reaches the smooth errors that Jacobi leaves."));
  }

  Attempt attempt_of(Method method, P preconditioner, double iterations, std::string why) const {
    return {method, preconditioner, iterations * costs_.iteration(method, preconditioner),
            std::move(why)};
  }

  /// With no factors between them, a second turn would only repeat the set-up and lose the basis.
  void add_or_prolong(Attempt next) {
    Attempt* const last = attempts_.empty() ? nullptr : &attempts_.back();
    if (last && last->method == next.method && last->preconditioner == next.preconditioner) {
      last->budget = std::max(last->budget, next.budget);
    } else {
      attempts_.push_back(std::move(next));
    }
  }

  void add_schur(double iterations) {
    add(Method::fgmres, P::schur, iterations,
        fmt::format("The matrix is a saddle point with {} constraints.", a_.constraints()));
  }

  void add_after_indefinite(double iterations) {
    if (method_ != Method::automatic) return;
    add(Method::minres, P::jacobi, iterations, "The matrix has proved indefinite.");
    attempts_.back().only_if_indefinite = true;
  }

  /// On ranks, where one would do the work of all, there is no forecast, and only a small matrix is
  /// worth an analysis.
  bool is_factored_sooner(double iterating) const {
    if (!a_.forecast) {
      return is_small() &&
             tuning::kGuessedFactorMultiple * costs_.multigrid() <= iterating * a_.ranks;
    }
    return iterates_reliably() ? costs_.factors() <= leeway().to_analyse * iterating
                               : costs_.factors_at_best() <= leeway().to_analyse * iterating;
  }

  tuning::Leeway leeway() const {
    return iterates_reliably() ? tuning::kBesideReliable : tuning::kBesideDoubtful;
  }

  /// Whether the matrix, or its exact Schur complement, is one of diffusion or upwinded flow.
  bool iterates_reliably() const {
    if (!a_.forecast || !a_.is_square()) return false;
    if (a_.is_saddle_point()) {
      const SaddleSample& sample = a_.forecast->saddle;
      return sample.has_diagonal_leading_block &&
             sample.complement_terms <= tuning::kFluxTerms * static_cast<double>(a_.unknowns());
    }
    return a_.statistics.has_one_sign() && !a_.statistics.has_negative_mass() &&
           (!is_unlike_diffusion() || a_.forecast->is_upwinded) &&
           a_.nonzeros > tuning::kTreeLikeEntries * a_.rows && !a_.forecast->has_many_leaves;
  }

  std::string why_sooner() const {
    return fmt::format("Factors are forecast to finish {} sooner than iterations.",
                       costs_.solves() > 1 ? fmt::format("{} solves", costs_.solves()) : "a solve");
  }

  /// Cholesky may find only at its end that a matrix is indefinite. L D L' takes either kind, and
  /// on a large matrix is as fast.
  void add_definite_if_sooner(double iterating) {
    if (!is_factored_sooner(iterating)) return;
    const double budget = leeway().to_factor * iterating;
    if (is_small() || !is_unlike_diffusion()) add_cholesky(budget, why_sooner());
    add_pivoted(budget, why_sooner());
  }

  void add_pivoted_if_sooner(double iterating) {
    const bool is_gamble = !a_.statistics.has_one_sign() && !iterates_reliably();
    if (is_small() && (is_gamble || a_.rows <= tuning::kTinyRows)) {
      add_pivoted(std::max(iterating, tuning::kQuickLuCycles),
                  "The matrix is small, and iterations might not converge.");
    } else if (is_factored_sooner(iterating)) {
      add_pivoted(leeway().to_factor * iterating, why_sooner());
    }
  }

  void add_cholesky(double cycles, std::string why) {
    if (!a_.is_neumann()) add_direct(Method::cholesky, cycles, std::move(why));
  }

  void add_qr(double cycles, std::string why) {
    const bool is_first = std::ranges::count(attempts_, Method::qr, &Attempt::method) == 0;
    if (refines_ && is_first && qr_cost(a_.rows, a_.cols).cycles <= cycles) {
      add_direct(Method::qr, cycles, std::move(why));
    }
  }

  void add_fair_pivoted() {
    add_pivoted(fair_cycles(), "Factors cost more, but do not depend on convergence.");
  }

  void add_pivoted(double cycles, std::string why) {
    add_direct(a_.symmetric ? Method::ldlt : Method::lu, cycles, std::move(why));
  }

  void add_direct(Method method, double cycles, std::string why) {
    if (may_factor()) attempts_.push_back({method, P::none, cycles, std::move(why)});
  }

  /// A method that was named takes the place of `method`, and has the preconditioner only once.
  void add(Method method, P preconditioner, double iterations, std::string why) {
    const bool replaces = method_ != Method::automatic && preconditioner_ == P::automatic;
    if (replaces && std::exchange(method, method_) != method_)
      why = "The preconditioner suits such a matrix.";
    const double budget = iterations * costs_.iteration(method, preconditioner);
    if (replaces && !attempts_.empty() && attempts_.back().preconditioner == preconditioner) {
      attempts_.back().budget = std::max(attempts_.back().budget, budget);
    } else {
      attempts_.push_back({method, preconditioner, budget, std::move(why)});
      attempts_.back().patience = std::max(1.0, 1 / leeway().to_analyse);
    }
  }

  bool may_factor() const {
    return method_ == Method::automatic && preconditioner_ == P::automatic;
  }

  /// What factors may take once an iteration has been given up. Beyond it the others get a turn,
  /// which they also deserve if the forecast that they lost to was far too low.
  double fair_cycles() const {
    const double fair = std::max(tuning::kFairCycles,
                                 tuning::kFairCyclesPerEntry * static_cast<double>(a_.nonzeros));
    return std::clamp(tuning::kWrongForecast * costs_.factors_at_best(), tuning::kQuickLuCycles,
                      fair);
  }

  bool is_unlike_diffusion() const { return a_.opposing_share >= tuning::kLeastOpposingShare; }
  /// Accurate values of x take about twice the digits of the usual tolerance.
  double depth() const { return refines_ ? tuning::kRefinedDepth : 1; }

  double jacobi_forecast(Method method) const {
    const double doubt = is_unlike_diffusion() ? tuning::kHintedSlowdown : 1;
    return doubt * depth() * costs_.solves() * jacobi_need() * costs_.iteration(method, P::jacobi);
  }
  double multigrid_forecast() const {
    const double slowdown = has_near_null_ ? tuning::kHintedSlowdown : tuning::kDoubtfulSlowdown;
    return costs_.multigrid(depth() * (is_unlike_diffusion() ? slowdown : 1));
  }
  double schur_forecast() const { return costs_.schur(depth()); }
  double incomplete_forecast() const {
    return depth() * costs_.solves() * std::min(jacobi_need(), tuning::kIncompleteIterations) *
           costs_.iteration(Method::bicgstab, P::ilu0);
  }
  /// For a method of which nothing can be foreseen.
  double gamble(Method method, P preconditioner) const {
    return costs_.solves() * tuning::kCheapIterations * costs_.iteration(method, preconditioner);
  }

  bool is_small() const { return a_.nonzeros <= tuning::kSmallEntries; }
  bool prefers_jacobi() const { return jacobi_need() <= jacobi_iterations(); }

  /// The classical bound for CG, with 2 for the largest eigenvalue.
  double jacobi_need() const { return digits_ * std::sqrt(0.5 / a_.statistics.least_eigenvalue()); }

  /// The iterations that cost as much as a solve by multigrid, with its share of the set-up.
  double jacobi_iterations() const {
    return costs_.multigrid() / costs_.solves() / costs_.iteration(Method::cg, P::jacobi);
  }

  const Properties& a_;
  CostModel costs_;
  bool refines_;
  bool has_near_null_;
  Method method_;
  P preconditioner_;
  double digits_;  // to base e
  double last_iterations_;
  std::vector<Attempt> attempts_;
};

}  // namespace

std::vector<Attempt> plan_attempts(const Properties& a, const SolverOptions& options,
                                   const StoppingCriterion& criterion, bool has_near_null) {
  return Strategy(a, options, criterion, has_near_null).build();
}

}  // namespace treadle::detail
