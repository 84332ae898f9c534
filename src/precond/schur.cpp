#include "precond/schur.hpp"

#include <fmt/core.h>

#include <optional>

#include "krylov/cg.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/chebyshev.hpp"
#include "precond/jacobi.hpp"
#include "precond/saddle_blocks.hpp"
#include "sparse/survey.hpp"

namespace treadle::detail {
namespace {

// With D^-1 K below this, K is like a Laplacian rather than a mass matrix.
constexpr double kStiffBelow = 0.05;
// An S that is only near the complement is not worth solving well.
constexpr double kRoughRtol = 0.1;
constexpr int kMostRoughIterations = 10;
constexpr int kMostExactIterations = 100;

/// What K is like decides what stands in for the two inverses.
enum class Leading : std::uint8_t {
  diagonal,  ///< S is exact, and one outer iteration will do
  mass,      ///< S is near the complement, and a polynomial inverts K
  stiff,     ///< as in Stokes flow: K needs multigrid, and the complement is near the diagonal of S
};

template <Scalar T>
Leading kind_of(const Rows<T>& k, const Team& team) {
  const Survey survey = survey_of(k, team);
  if (survey.coupled.all() == 0) return Leading::diagonal;
  return survey.least_eigenvalue() < kStiffBelow ? Leading::stiff : Leading::mass;
}

template <Scalar T>
class Schur final : public Inverse<T> {
 public:
  Schur(const Target<T>& a, const SchurOptions& options, SaddleBlocks<T> blocks)
      : options_(options),
        hermitian_(a.hermitian),
        leading_(kind_of(rows_of(blocks.k), a.team)),
        upper_(blocks.unknowns.size(), a.team),
        lower_(blocks.constraints.size(), a.team) {
    load(std::move(blocks), a.team);
  }

  bool refresh(const Target<T>& a) override {
    SaddleBlocks<T> blocks(a.rows, options_.sign, a.team);
    if (!std::ranges::equal(blocks.unknowns, unknowns_) || a.hermitian != hermitian_ ||
        kind_of(rows_of(blocks.k), a.team) != leading_) {
      return false;
    }
    load(std::move(blocks), a.team);
    return true;
  }

  void apply(const T* r, T* z) const override {
    auto above = std::array{upper_.vector(), upper_.vector()};
    auto below = std::array{lower_.vector(), lower_.vector()};
    T* const f = above[0].data();
    T* const u = above[1].data();
    T* const g = below[0].data();
    T* const p = below[1].data();
    upper_.run([=, rows = unknowns_.data()](std::int64_t i) { f[i] = r[rows[i]]; });
    lower_.run([=, rows = constraints_.data()](std::int64_t i) { g[i] = r[rows[i]]; });

    const bool coupled = options_.form != SchurForm::definite;
    const double goal = options_.rtol * std::hypot(norm_of(upper_, f), norm_of(lower_, g)) / 2;
    if (coupled && leading_ != Leading::stiff) {
      k_inverse_->apply(f, u);
      product(*h_, u, g, T{-1}, T{1});
    }
    solve_complement(g, p, goal);
    if (coupled) product(*g_, p, f, T{-1}, T{1});
    k_inverse_->apply(f, u);

    upper_.run([=, rows = unknowns_.data()](std::int64_t i) { z[rows[i]] = u[i]; });
    lower_.run([=, rows = constraints_.data()](std::int64_t i) { z[rows[i]] = coupled ? p[i] : -p[i]; });
  }

  std::string describe() const override {
    const bool stiff = leading_ == Leading::stiff;
    return fmt::format("{} unknowns and {} constraints. {} {}", upper_.size(), lower_.size(),
                       stiff ? "Multigrid on the first block, and the diagonal of the complement:"
                             : "Multigrid on the complement:",
                       (stiff ? k_inverse_ : s_inverse_)->describe());
  }

 private:
  void load(SaddleBlocks<T> blocks, const Team& team) {
    const auto store = [&](std::optional<Matrix<T>>& matrix, const Csr<T>& entries) {
      if (matrix) {
        MatrixAccess<T>::update(*matrix, rows_of(entries));
      } else {
        matrix = MatrixAccess<T>::make(rows_of(entries), team);
      }
      return Target<T>{rows_of(entries), *matrix, hermitian_, team};
    };
    const auto multigrid = [](AnyInverse<T>& inverse, const Target<T>& target) {
      if (!inverse || !inverse->refresh(target)) inverse = make_multigrid(target, {});
    };
    const Csr<T> s = blocks.approximate_complement(
        inverse_diagonal(rows_of(blocks.k), team).data(), options_.most_entries, team);
    store(g_, std::exchange(blocks.g, {}));
    if (leading_ == Leading::stiff) {
      multigrid(k_inverse_, store(k_, blocks.k));
      s_inverse_ = make_signed_jacobi(rows_of(s), team);
    } else {
      store(h_, std::exchange(blocks.h, {}));
      k_inverse_ = leading_ == Leading::diagonal
                       ? make_signed_jacobi(rows_of(blocks.k), team)
                       : std::make_unique<Chebyshev<T>>(store(k_, blocks.k), kWideChebyshev);
      multigrid(s_inverse_, store(s_, s));
    }
    unknowns_ = std::move(blocks.unknowns);
    constraints_ = std::move(blocks.constraints);
  }

  /// p = S^-1 g, overwriting g. An exact S is solved until its residual is below `goal`.
  void solve_complement(T* g, T* p, double goal) const {
    if (options_.form != SchurForm::flexible || leading_ == Leading::stiff || !hermitian_) {
      s_inverse_->apply(g, p);
      return;
    }
    const bool exact = leading_ == Leading::diagonal;
    if (!exact) goal = kRoughRtol * norm_of(lower_, g);
    int left = exact ? kMostExactIterations : kMostRoughIterations;
    const MapWithDot<HostSpace<T>, T> s = [&](const T* x, T* y) {
      return Partial<HostSpace<T>, 1>({product_dot(*s_, x, y)});
    };
    lower_.run(steps::Clear<T>{p});
    cg(lower_, s, s_inverse_->map(), Cycle<T>{p, g},
       [&](double norm) { return norm > goal && --left > 0; });
  }

  SchurOptions options_;
  bool hermitian_;
  Leading leading_;
  HostSpace<T> upper_;
  HostSpace<T> lower_;
  Buffer<std::int32_t> unknowns_;
  Buffer<std::int32_t> constraints_;
  std::optional<Matrix<T>> k_, g_, h_, s_;
  AnyInverse<T> k_inverse_;
  AnyInverse<T> s_inverse_;
};

}  // namespace

template <Scalar T>
AnyInverse<T> make_schur(const Target<T>& a, const SchurOptions& options) {
  return std::make_unique<Schur<T>>(a, options, SaddleBlocks<T>(a.rows, options.sign, a.team));
}

#define TREADLE_INSTANTIATE(T) \
  template AnyInverse<T> make_schur(const Target<T>&, const SchurOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
