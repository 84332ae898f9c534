#include "solve/ladder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "direct/qr/qr.hpp"
#include "solve/forecast.hpp"

namespace treadle::detail {
namespace {

using P = Preconditioner;

// Patience, in iterations.
constexpr double kMultigridPatience = 200;
constexpr double kBlockMultigridPatience = 2000;
constexpr double kCheapPatience = 500;
constexpr double kLastPatience = 20'000;

// LU comes first where it is over in about a second and iterations are a gamble.
constexpr std::int64_t kTinyRows = 1000;
constexpr std::int64_t kSmallEntries = 500'000;
constexpr double kQuickFlops = 3e9;
// Later it may cost as much as some thousands of iterations.
constexpr double kFairFlops = 5e10;
constexpr double kFairFlopsPerEntry = 2e4;
// As a last resort it may take minutes, but hours only when it is asked for.
constexpr double kLastFactor = 10;

// Factors are the surest way to an accurate x, and come first if they take well under a
// millisecond.
constexpr double kTrivialCycles = 1e6;
// So does QR, or where it costs no more than some dozens of iterations.
constexpr double kQuickQrFlopsPerEntry = 400;

// An analysis that may prove wasted is risked if it costs at most this share of the iterations.
constexpr double kMostAnalysisShare = 0.1;
// Couplings of both signs, or very few, mark a solid or a network rather than diffusion. Multigrid
// then takes several times its forecast, and up to a fraction of a second is bet on a factor.
constexpr double kLeastOpposingShare = 0.1;
constexpr double kMostNetworkEntriesPerRow = 4;
constexpr double kMultigridRisk = 3;
constexpr double kMostBetCycles = 5e8;
// Once multigrid has failed, Cholesky may cost this many times as much.
constexpr double kFairCholeskyMultiple = 100;
constexpr double kFairCholeskyCycles = 1e11;

// Multigrid relies on diffusion outweighing convection.
constexpr double kMostSkewShare = 0.3;

class LadderBuilder {
 public:
  LadderBuilder(const Facts& a, const SolverOptions& options, const Goal& goal)
      : a_(a),
        forecast_(a, options.expected_solves),
        refines_(goal.refines),
        method_(options.method),
        preconditioner_(a.has_entries || options.preconditioner != P::automatic
                            ? options.preconditioner
                            : P::none),
        digits_(-std::log(std::clamp(goal.tolerance.rtol, goal.tolerance.epsilon, 0.5))),
        last_patience_(method_ != Method::automatic
                           ? kEndless
                           : std::max<double>(kLastPatience, options.max_iterations.value_or(0))) {}

  std::vector<Rung> build() && {
    if (is_direct(method_)) {
      add(method_, P::none, kEndless, "It was asked for.");
    } else if (method_ == Method::lsmr || !a_.is_square()) {
      least_squares();
    } else if (preconditioner_ != P::automatic) {
      with_named_preconditioner();
    } else if (is_lanczos(method_) || (method_ == Method::automatic && a_.hermitian)) {
      a_.may_be_definite() ? definite() : indefinite();
    } else {
      general();
    }
    add_lu(kLastFactor * fair_flops(), "Nothing else is left.");
    return std::move(rungs_);
  }

 private:
  void definite() {
    const char* const gist = "Such a matrix is likely definite";
    if (refines_ && forecast_.analysis() <= kTrivialCycles / 2) {
      const char* const why = "The matrix is so small that factors cost next to nothing.";
      add_cholesky(forecast_.solves() * kTrivialCycles, why);
      add_lu(kTrivialCycles, why);
    }
    if (prefers_jacobi()) {
      add_cholesky_before_jacobi();
      add(Method::cg, P::jacobi, jacobi_patience(),
          fmt::format("{}, and should be solved before multigrid has paid for its set-up.", gist));
    }
    add_cholesky_before_multigrid();
    add(Method::cg, P::amg, multigrid_patience(),
        prefers_jacobi() ? "Multigrid reaches the smooth errors that Jacobi leaves."
                         : fmt::format("{}, and Jacobi would need some {:.0f} iterations.", gist,
                                       jacobi_need()));
    if (!is_small()) add_after_indefinite(kCheapPatience);
    add_cholesky(fair_cycles(), "A factor costs more, but does not depend on convergence.");
    add_fair_lu();
    add(Method::cg, P::amg, last_patience_, "It is the best that iterates, given more time.");
    add(Method::cg, P::jacobi, last_patience_, "It needs the least memory.");
    add_after_indefinite(last_patience_);
    add_cholesky(kLastFactor * fair_cycles(), "Iterations have failed.");
  }

  void indefinite() {
    add_quick_lu();
    if (a_.is_saddle_point() && !is_cg(method_)) add_schur();
    add_fair_lu();
    add(Method::minres, P::jacobi, last_patience_, "It takes any symmetric matrix.");
  }

  void general() {
    const bool one_sign = a_.survey.has_one_sign();
    if (!one_sign || a_.rows <= kTinyRows) add_quick_lu();
    if (a_.is_saddle_point()) add_schur();
    if (one_sign && a_.skew_share <= kMostSkewShare) {
      if (prefers_jacobi()) {
        add(Method::bicgstab, P::jacobi, jacobi_patience() / 2,
            "The diagonal is strong enough to finish before multigrid has paid for its set-up.");
      }
      add(Method::bicgstab, P::amg, multigrid_patience() / 2,
          "The matrix is close to a symmetric one, as where diffusion outweighs convection.");
    }
    add(Method::bicgstab, P::ilu0, kCheapPatience,
        "Incomplete factors follow a flow, and BiCGStab needs little memory.");
    add_fair_lu();
    add(Method::gmres, P::ilu0, last_patience_, "GMRES never lets the residual grow.");
    add(Method::gmres, P::jacobi, last_patience_, "Incomplete factors can be unstable.");
  }

  void least_squares() {
    // Scaling the columns of a wide matrix would change which solution is found.
    const bool wide = a_.is_wide();
    const P usual = wide ? P::none : P::jacobi;
    const P scaling = preconditioner_ == P::automatic ? usual : preconditioner_;
    const char* const why = scaling == P::none && wide
                                ? "It finds the solution of least norm."
                                : "It minimises |b - A x| without forming A' A.";
    add_qr(std::max(kTrivialCycles, kQuickQrFlopsPerEntry * static_cast<double>(a_.nonzeros)),
           "One side of the matrix is short, and QR does not depend on convergence.");
    if ((!wide || refines_) && a_.has_heavy_rows()) {
      add_lu(fair_flops(), "Some rows far outweigh the others, which iterations would neglect.");
    }
    if (may_factor()) add(Method::lsmr, scaling, kCheapPatience, why);
    add_qr(kQuickFlops, "It costs more, but does not depend on convergence.");
    add_fair_lu();
    add_qr(fair_flops(), "It needs little memory, and loses fewer digits than LU.");
    add(Method::lsmr, scaling, may_factor() ? last_patience_ : kEndless, why);
  }

  void with_named_preconditioner() {
    const P m = preconditioner_;
    if (method_ != Method::automatic) {
      add(method_, m, kEndless, "It was asked for.");
      return;
    }
    const bool is_definite = m == P::none || m == P::jacobi || m == P::ic0;
    if (a_.may_be_definite()) add(Method::cg, m, last_patience_, "The matrix is likely definite.");
    if (a_.hermitian && is_definite) {
      add(Method::minres, m, last_patience_, "It takes any symmetric matrix.");
      rungs_.back().only_if_indefinite = a_.may_be_definite();
    } else if (!a_.hermitian && m != P::schur && m != P::custom) {
      add(Method::bicgstab, m, kCheapPatience, "It takes any square matrix, in little memory.");
    }
    add(m == P::schur || m == P::custom ? Method::fgmres : Method::gmres, m, last_patience_,
        "It takes any square matrix and any preconditioner.");
  }

  void add_schur() {
    add(Method::fgmres, P::schur, multigrid_patience(),
        fmt::format("The matrix is a saddle point with {} constraints.", a_.constraints()));
  }

  void add_after_indefinite(double patience) {
    if (method_ != Method::automatic) return;
    add(Method::minres, P::jacobi, patience, "The matrix has proved indefinite.");
    rungs_.back().only_if_indefinite = true;
  }

  void add_cholesky_before_jacobi() {
    const double jacobi = forecast_.solves() * jacobi_need() * forecast_.jacobi_iteration();
    if (forecast_.analysis() <= kMostAnalysisShare * jacobi) add_quick_cholesky(jacobi);
  }

  void add_cholesky_before_multigrid() {
    const double multigrid = forecast_.multigrid();
    const bool is_risky = a_.opposing_share >= kLeastOpposingShare ||
                          static_cast<double>(a_.nonzeros) <=
                              kMostNetworkEntriesPerRow * static_cast<double>(a_.rows);
    const double cycles = is_risky ? kMultigridRisk * multigrid : multigrid;
    if (forecast_.analysis() <= kMostAnalysisShare * cycles ||
        (is_risky && cycles <= kMostBetCycles)) {
      add_quick_cholesky(cycles);
    }
  }

  void add_quick_cholesky(double cycles) {
    if (a_.ranks > 1 && !is_small()) return;  // one rank would do the work of all
    add_cholesky(cycles,
                 fmt::format("Such a matrix is likely definite, and {} may cost less with a factor "
                             "than by iterations.",
                             forecast_.solves() > 1 ? fmt::format("{} solves", forecast_.solves())
                                                    : "a solve"));
  }

  void add_cholesky(double cycles, std::string why) {
    if (may_factor() && !a_.is_neumann()) add(Method::cholesky, P::none, cycles, std::move(why));
  }

  void add_qr(double flops, std::string why) {
    const bool is_first = std::ranges::count(rungs_, Method::qr, &Rung::method) == 0;
    if (refines_ && may_factor() && is_first && qr_flops(a_.rows, a_.cols) <= flops) {
      add(Method::qr, P::none, flops, std::move(why));
    }
  }

  void add_quick_lu() {
    if (is_small()) add_lu(kQuickFlops, "The matrix is small, and iterations might not converge.");
  }

  void add_fair_lu() {
    add_lu(fair_flops(), "Factors cost more, but do not depend on convergence.");
  }

  void add_lu(double flops, std::string why) {
    if (may_factor()) add(Method::lu, P::none, flops, std::move(why));
  }

  /// A method that was named takes the place of `method`, and has the preconditioner only once.
  void add(Method method, P preconditioner, double patience, std::string why) {
    if (method_ != Method::automatic && preconditioner_ == P::automatic) {
      if (method != method_) why = "The preconditioner suits such a matrix.";
      method = method_;
      if (!rungs_.empty() && rungs_.back().preconditioner == preconditioner) {
        rungs_.back().patience = std::max(rungs_.back().patience, patience);
        return;
      }
    }
    rungs_.push_back({method, preconditioner, patience, std::move(why)});
  }

  bool may_factor() const {
    return method_ == Method::automatic && preconditioner_ == P::automatic;
  }
  double fair_flops() const {
    return std::max(kFairFlops, kFairFlopsPerEntry * static_cast<double>(a_.nonzeros));
  }
  double fair_cycles() const {
    return std::max(kFairCholeskyCycles, kFairCholeskyMultiple * forecast_.multigrid());
  }
  double multigrid_patience() const {
    return a_.ranks > 1 ? kBlockMultigridPatience : kMultigridPatience;
  }
  bool is_small() const { return a_.nonzeros <= kSmallEntries; }
  bool prefers_jacobi() const { return jacobi_need() <= jacobi_patience(); }

  /// The classical bound for CG, with 2 for the largest eigenvalue.
  double jacobi_need() const { return digits_ * std::sqrt(0.5 / a_.survey.least_eigenvalue()); }

  /// The iterations that cost as much as a solve by multigrid, with its share of the set-up.
  double jacobi_patience() const {
    return forecast_.multigrid() / forecast_.solves() / forecast_.jacobi_iteration();
  }

  const Facts& a_;
  Forecast forecast_;
  bool refines_;
  Method method_;
  P preconditioner_;
  double digits_;  // to base e
  double last_patience_;
  std::vector<Rung> rungs_;
};

}  // namespace

std::vector<Rung> ladder_for(const Facts& a, const SolverOptions& options, const Goal& goal) {
  return LadderBuilder(a, options, goal).build();
}

}  // namespace treadle::detail
