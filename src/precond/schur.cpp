#include "precond/schur.hpp"

#include <fmt/core.h>

#include "krylov/cg.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/chebyshev.hpp"
#include "precond/jacobi.hpp"
#include "precond/own_block.hpp"
#include "precond/saddle_split.hpp"
#include "sparse/csr/row_statistics.hpp"
#include "sparse/spread/own_rows.hpp"

namespace treadle::detail {
namespace {

// With D^-1 K below this, K is like a Laplacian rather than a mass matrix.
constexpr double kStiffBelow = 0.05;
// An S that is only near the complement is not worth solving well.
constexpr double kRoughRtol = 0.1;
constexpr int kMostRoughIterations = 10;
constexpr int kMostExactIterations = 100;
// Multigrid on each rank's block leaves the smoothest errors to the iteration.
constexpr int kSlowerOnBlocks = 20;

/// What K is like decides what stands in for the two inverses.
enum class Leading : std::uint8_t {
  diagonal,  ///< S is exact, and one outer iteration will do
  mass,      ///< S is near the complement, and a polynomial inverts K
  stiff,     ///< as in Stokes flow: K needs multigrid, and the complement is near the diagonal of S
};

template <Scalar T>
class Schur final : public Inverse<T> {
 public:
  /// `whole_rows` also has those of the ghosts.
  Schur(const Target<T>& a, const Rows<T>& whole_rows, const SchurOptions& options)
      : options_(options),
        hermitian_(a.hermitian),
        a_(a.matrix),
        split_(a.rows, a.portion, options.sign, a.team),
        whole_(a.rows.rows, a.team, a.ranks()),
        upper_(split_.unknowns.size(), a.team, a.ranks()),
        lower_(split_.constraints.size(), a.team, a.ranks()) {
    load(a, whole_rows);
  }

  bool refresh(const Target<T>& a) override {
    if (a.hermitian != hermitian_ || !split_.holds_for(a.rows, options_.sign, a.team)) return false;
    load(a, a.rows);
    return true;
  }

  // G and H are never stored: A times a vector that is zero on one side gives their products.
  void apply(const T* r, T* z) const override {
    auto below = std::array{lower_.vector(), lower_.vector()};
    auto image = whole_.vector();
    T* const g = below[0].data();
    T* const p = below[1].data();
    T* const y = image.data();
    const std::int32_t* const constraints = split_.constraints.data();
    const bool coupled = options_.form != SchurForm::definite;

    whole_.run([=](std::int64_t i) { y[i] = z[i] = T{}; });
    if (coupled && leading_ != Leading::stiff) {
      solve_leading(r, y, z);
      a_.multiply(z, y);
      whole_.run(steps::Clear<T>{z});
    }
    lower_.run([=](std::int64_t i) { g[i] = r[constraints[i]] - y[constraints[i]]; });
    solve_complement(g, p, r);
    lower_.run([=](std::int64_t i) { z[constraints[i]] = coupled ? p[i] : -p[i]; });
    if (coupled) a_.multiply(z, y);
    solve_leading(r, y, z);
  }

  std::string describe() const override {
    const bool stiff = leading_ == Leading::stiff;
    const Ranks& ranks = whole_.ranks();
    return fmt::format("{} unknowns and {} constraints{}. {} {}", ranks.total(upper_.size()),
                       ranks.total(lower_.size()),
                       ranks.size() > 1 ? ", whose complement spans the ranks" : "",
                       stiff ? "The first block gets multigrid, and the complement its diagonal."
                             : "The complement gets multigrid.",
                       (stiff ? k_inverse_ : s_inverse_)->describe());
  }

 private:
  void load(const Target<T>& a, const Rows<T>& whole_rows) {
    const auto store = [&](SpreadMatrix<T>& matrix, const Csr<T>& entries, const Portion& portion) {
      const Rows<T> rows = rows_of(entries);
      return Target<T>{rows, matrix.store(rows, portion, a.team), hermitian_, a.team, portion};
    };
    const auto multigrid = [](AnyInverse<T>& inverse, const Target<T>& target) {
      if (inverse && inverse->refresh(target)) return;
      inverse = on_own_block<T>(target, [](const auto& own) { return make_multigrid(own, {}); });
    };
    inverse_diagonal_ = inverse_diagonal(whole_rows, a.team);
    leading_ = Leading::diagonal;
    if (!split_.has_diagonal_leading_block(a.rows, a.team)) {
      const Csr<T> k = split_.leading_block(a.rows, a.team);
      const Survey survey = a.ranks().combined(survey_of(rows_of(k), a.team));
      leading_ = survey.least_eigenvalue() < kStiffBelow ? Leading::stiff : Leading::mass;
      const Target<T> leading = store(k_, k, split_.of_leading_block);
      if (leading_ == Leading::stiff) {
        multigrid(k_inverse_, leading);
      } else {
        k_inverse_ = std::make_unique<Chebyshev<T>>(leading, kWideChebyshev);
      }
    }
    if (s_entries_.rows() == 0 ||
        !split_.refill_complement(a.rows, inverse_diagonal_.data(), s_entries_, a.team)) {
      s_entries_ = split_.approximate_complement(whole_rows, inverse_diagonal_.data(),
                                                 options_.most_entries, a.team);
    }
    if (leading_ == Leading::stiff) {
      s_inverse_ = make_signed_jacobi(rows_of(s_entries_), a.team);
    } else {
      multigrid(s_inverse_, store(s_, s_entries_, split_.of_complement));
    }
  }

  /// z = K^-1 (r - y), in the rows of K.
  void solve_leading(const T* r, const T* y, T* z) const {
    const std::int32_t* const rows = split_.unknowns.data();
    if (leading_ == Leading::diagonal) {
      upper_.run([=, m = inverse_diagonal_.data()](std::int64_t i) {
        z[rows[i]] = m[rows[i]] * (r[rows[i]] - y[rows[i]]);
      });
      return;
    }
    auto above = std::array{upper_.vector(), upper_.vector()};
    T* const f = above[0].data();
    T* const u = above[1].data();
    upper_.run([=](std::int64_t i) { f[i] = r[rows[i]] - y[rows[i]]; });
    k_inverse_->apply(f, u);
    upper_.run([=](std::int64_t i) { z[rows[i]] = u[i]; });
  }

  /// p = S^-1 g, overwriting g. An exact S is solved until its residual is negligible beside `r`.
  void solve_complement(T* g, T* p, const T* r) const {
    if (options_.form != SchurForm::flexible || leading_ == Leading::stiff || !hermitian_) {
      s_inverse_->apply(g, p);
      return;
    }
    const bool exact = leading_ == Leading::diagonal;
    const double goal =
        exact ? options_.rtol * norm_of(whole_, r) / 2 : kRoughRtol * norm_of(lower_, g);
    int left = exact ? kMostExactIterations : kMostRoughIterations;
    if (whole_.ranks().size() > 1) left *= kSlowerOnBlocks;
    const MapWithDot<HostSpace<T>, T> s = [&](const T* x, T* y) {
      return Partial<HostSpace<T>, 1>({s_.multiplier().multiply_dot(x, y)});
    };
    lower_.run(steps::Clear<T>{p});
    cg(lower_, s, s_inverse_->map(), Cycle<T>{p, g},
       [&](double norm) { return norm > goal && --left > 0; });
  }

  SchurOptions options_;
  bool hermitian_;
  Multiplier<T> a_;
  SaddleSplit<T> split_;
  Leading leading_ = Leading::diagonal;
  HostSpace<T> whole_;
  HostSpace<T> upper_;
  HostSpace<T> lower_;
  Buffer<T> inverse_diagonal_;
  Csr<T> s_entries_;  // kept for its pattern
  SpreadMatrix<T> k_, s_;
  AnyInverse<T> k_inverse_;
  AnyInverse<T> s_inverse_;
};

}  // namespace

template <Scalar T>
AnyInverse<T> make_schur(const Target<T>& a, const SchurOptions& options) {
  const Widened<T> wide(a.rows, a.portion, GhostRows::whole, a.team);
  return std::make_unique<Schur<T>>(
      Target<T>{wide.own(), a.matrix, a.hermitian, a.team, wide.portion()}, wide.all(), options);
}

#define TREADLE_INSTANTIATE(T) \
  template AnyInverse<T> make_schur(const Target<T>&, const SchurOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
