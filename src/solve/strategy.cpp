#include "solve/strategy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "direct/cost.hpp"
#include "solve/cost_model.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

using P = Preconditioner;

class Strategy {
 public:
  Strategy(const Properties& a, const SolverOptions& options, const StoppingCriterion& criterion)
      : a_(a),
        costs_(a, options.expected_solves),
        refines_(criterion.refines),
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
    add_pivoted(tuning::kLastFactor * fair_pivoted_cycles(), "Nothing else is left.");
    return std::move(attempts_);
  }

 private:
  void definite() {
    const char* const gist = "Such a matrix is likely definite";
    if (refines_ && costs_.analysis() <= tuning::kTrivialCycles / 2) {
      const char* const why = "The matrix is so small that factors cost next to nothing.";
      add_cholesky(costs_.solves() * tuning::kTrivialCycles, why);
      add_pivoted(tuning::kTrivialCycles, why);
    }
    if (prefers_jacobi()) {
      add_cholesky_before_jacobi();
      add(Method::cg, P::jacobi, jacobi_iterations(),
          fmt::format("{}, and should be solved before multigrid has paid for its set-up.", gist));
    }
    add_cholesky_before_multigrid();
    add(Method::cg, P::amg, multigrid_iterations(),
        prefers_jacobi() ? "Multigrid reaches the smooth errors that Jacobi leaves."
                         : fmt::format("{}, and Jacobi would need some {:.0f} iterations.", gist,
                                       jacobi_need()));
    if (!is_small()) add_after_indefinite(tuning::kCheapIterations);
    add_cholesky(fair_cholesky_cycles(),
                 "A factor costs more, but does not depend on convergence.");
    add_fair_pivoted();
    add(Method::cg, P::amg, last_iterations_, "It is the best that iterates, given more time.");
    add(Method::cg, P::jacobi, last_iterations_, "It needs the least memory.");
    add_after_indefinite(last_iterations_);
    add_cholesky(tuning::kLastFactor * fair_cholesky_cycles(), "Iterations have failed.");
  }

  void indefinite() {
    add_quick_pivoted();
    if (a_.is_saddle_point() && !is_cg(method_)) add_schur();
    add_fair_pivoted();
    add(Method::minres, P::jacobi, last_iterations_, "It takes any symmetric matrix.");
  }

  void general() {
    const bool one_sign = a_.statistics.has_one_sign();
    if (!one_sign || a_.rows <= tuning::kTinyRows) add_quick_pivoted();
    if (a_.is_saddle_point()) add_schur();
    if (one_sign && a_.skew_share <= tuning::kMostSkewShare) {
      if (prefers_jacobi()) {
        add(Method::bicgstab, P::jacobi, jacobi_iterations() / 2,
            "The diagonal is strong enough to finish before multigrid has paid for its set-up.");
      }
      add(Method::bicgstab, P::amg, multigrid_iterations() / 2,
          "The matrix is close to a symmetric one, as where diffusion outweighs convection.");
    }
    const bool lacks_diagonal = 2 * a_.statistics.coupled.zero > a_.rows;
    if (lacks_diagonal)
      add_pivoted(fair_pivoted_cycles(), "Iterations need a diagonal, and most of it is zero.");
    add(Method::bicgstab, P::ilu0, tuning::kCheapIterations,
        "Incomplete factors follow a flow, and BiCGStab needs little memory.");
    if (!lacks_diagonal) add_fair_pivoted();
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
      add_pivoted(fair_pivoted_cycles(),
                  "Some rows far outweigh the others, which iterations would neglect.");
    }
    if (may_factor()) add(Method::lsmr, scaling, tuning::kCheapIterations, why);
    add_qr(tuning::kQuickLuCycles, "It costs more, but does not depend on convergence.");
    add_fair_pivoted();
    add_qr(fair_pivoted_cycles(), "It needs little memory, and loses fewer digits than LU.");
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

  void add_schur() {
    add(Method::fgmres, P::schur, multigrid_iterations(),
        fmt::format("The matrix is a saddle point with {} constraints.", a_.constraints()));
  }

  void add_after_indefinite(double iterations) {
    if (method_ != Method::automatic) return;
    add(Method::minres, P::jacobi, iterations, "The matrix has proved indefinite.");
    attempts_.back().only_if_indefinite = true;
  }

  void add_cholesky_before_jacobi() {
    const double jacobi = costs_.solves() * jacobi_need() * costs_.iteration(Method::cg, P::jacobi);
    if (costs_.analysis() <= tuning::kMostAnalysisShare * jacobi) add_quick_cholesky(jacobi);
  }

  void add_cholesky_before_multigrid() {
    const double multigrid = costs_.multigrid();
    const bool is_risky = a_.opposing_share >= tuning::kLeastOpposingShare ||
                          static_cast<double>(a_.nonzeros) <=
                              tuning::kMostNetworkEntriesPerRow * static_cast<double>(a_.rows);
    const double cycles = is_risky ? tuning::kMultigridRisk * multigrid : multigrid;
    if (costs_.analysis() <= tuning::kMostAnalysisShare * cycles ||
        (is_risky && cycles <= tuning::kMostBetCycles)) {
      add_quick_cholesky(cycles);
    }
  }

  void add_quick_cholesky(double cycles) {
    if (a_.ranks > 1 && !is_small()) return;  // one rank would do the work of all
    add_cholesky(
        cycles,
        fmt::format("Such a matrix is likely definite, and {} may cost less with a factor "
                    "than by iterations.",
                    costs_.solves() > 1 ? fmt::format("{} solves", costs_.solves()) : "a solve"));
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

  void add_quick_pivoted() {
    if (is_small())
      add_pivoted(tuning::kQuickLuCycles,
                  "The matrix is small, and iterations might not converge.");
  }

  void add_fair_pivoted() {
    add_pivoted(fair_pivoted_cycles(), "Factors cost more, but do not depend on convergence.");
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
    }
  }

  bool may_factor() const {
    return method_ == Method::automatic && preconditioner_ == P::automatic;
  }
  double fair_pivoted_cycles() const {
    return std::max(tuning::kFairLuCycles,
                    tuning::kFairLuCyclesPerEntry * static_cast<double>(a_.nonzeros));
  }
  double fair_cholesky_cycles() const {
    return std::max(tuning::kFairCholeskyCycles,
                    tuning::kFairCholeskyMultiple * costs_.multigrid());
  }
  double multigrid_iterations() const {
    return a_.ranks > 1 ? tuning::kBlockMultigridIterations : tuning::kMultigridIterations;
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
  Method method_;
  P preconditioner_;
  double digits_;  // to base e
  double last_iterations_;
  std::vector<Attempt> attempts_;
};

}  // namespace

std::vector<Attempt> plan_attempts(const Properties& a, const SolverOptions& options,
                                   const StoppingCriterion& criterion) {
  return Strategy(a, options, criterion).build();
}

}  // namespace treadle::detail
