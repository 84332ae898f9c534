#include "precond/schur/schur.hpp"

#include <fmt/core.h>

#include "core/failures.hpp"
#include "dist/algebra.hpp"
#include "dist/node_layout.hpp"
#include "dist/overlap.hpp"
#include "dist/repartition.hpp"
#include "krylov/cg.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/chebyshev.hpp"
#include "precond/jacobi.hpp"
#include "precond/schur/saddle_split.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {
namespace {

/// What K is like decides what stands in for the two inverses.
enum class Leading : std::uint8_t {
  diagonal,  ///< S is exact, and one outer iteration will do
  mass,      ///< S is near the complement, and a polynomial inverts K
  stiff,     ///< as in Stokes flow: K needs multigrid, and a lumped S is near the complement
};

template <Scalar T>
class Schur final : public Precond<T> {
 public:
  /// `overlapped` is the matrix with the rows of those ghosts that K has.
  Schur(const Host& host, const PrecondMatrix<T>& a, const DistCsr<T>& overlapped,
        const PrecondOptions<T>& options)
      : Precond<T>(a.op->rows()),
        host_(host),
        family_(options.family),
        sign_(options.sign),
        rtol_(std::max(options.rtol, std::pow(kEpsilon<T>, tuning::kLeastInnerRtolPower))),
        hermitian_(a.hermitian),
        is_lean_(options.is_lean),
        a_(*a.op),
        split_(overlapped.own_rows().local, overlapped.column_map, sign_, host.team),
        whole_(a.csr.row_map, host),
        upper_(split_.leading_map, host),
        lower_(split_.complement_map, host) {
    load(overlapped);
  }

  bool refresh(const PrecondMatrix<T>& a) override try {
    // On ranks the split also rests on the ghosts, which another matrix need not share.
    if (!a.csr.is_whole() || a.hermitian != hermitian_ ||
        !split_.holds_for(a.csr.local, sign_, host_.team))
      return false;
    load(a.csr);
    return true;
  } catch (const Declined&) {
    return false;
  }

  // G and H are never stored: A times a vector that is zero on one side gives their products.
  void apply(const T* r, T* z) const override {
    auto below = std::array{lower_.vector(), lower_.vector()};
    auto image = whole_.vector();
    T* const g = below[0].data();
    T* const p = below[1].data();
    T* const y = image.data();
    const std::int32_t* const constraints = split_.constraints.data();
    const bool coupled = !is_lanczos(family_);

    whole_.run([=](std::int64_t i) { y[i] = z[i] = T{}; });
    if (coupled && leading_ != Leading::stiff) {
      solve_leading(r, y, z);
      a_.apply(z, y);
      whole_.run(steps::Clear<T>{z});
    }
    lower_.run([=](std::int64_t i) { g[i] = r[constraints[i]] - y[constraints[i]]; });
    solve_complement(g, p, r);
    lower_.run([=](std::int64_t i) { z[constraints[i]] = coupled ? p[i] : -p[i]; });
    if (coupled) a_.apply(z, y);
    solve_leading(r, y, z);
  }

  std::string describe() const override {
    const bool stiff = leading_ == Leading::stiff;
    const Communicator& comm = whole_.comm();
    return fmt::format("{} unknowns and {} constraints{}{}. {} {}", comm.total(upper_.size()),
                       comm.total(lower_.size()),
                       comm.size() > 1 ? ", whose complement spans the ranks" : "",
                       moved_ ? ", in a partition of its own" : "",
                       stiff ? "The first block gets multigrid, and the complement is lumped."
                             : "The complement gets multigrid.",
                       (stiff ? k_inverse_ : s_inverse_)->describe());
  }

 private:
  struct Moved {
    Moved(const Migration& migration, const Host& host)
        : mover(migration), space(migration.to(), host) {}

    Mover<T> mover;
    HostSpace<T> space;
  };

  void load(const DistCsr<T>& overlapped) {
    const Team& team = host_.team;
    const Communicator& comm = overlapped.comm();
    const Rows<T> a = overlapped.own_rows().local;
    inverse_diagonal_ = inverse_diagonal(overlapped.local, team);
    leading_ = Leading::diagonal;
    if (!split_.has_diagonal_leading_block(a, team)) {
      Csr<T> k = split_.leading_block(a, team);
      const double least = comm.reduce(row_statistics(rows_of(k), team)).least_eigenvalue();
      leading_ = least < tuning::kStiffBelow ? Leading::stiff : Leading::mass;
      const PrecondMatrix<T> leading = stored(block_of(std::move(k), split_.leading_map), k_);
      if (leading_ == Leading::stiff) {
        set_up_multigrid(k_inverse_, leading);
      } else {
        k_inverse_ = make_chebyshev(host_, leading, {});
      }
    }
    if (leading_ == Leading::stiff) {
      s_entries_ = split_.lumped_complement(overlapped.local, inverse_diagonal_.data(), team);
    } else if (s_entries_.rows() == 0 ||
               !split_.refill_complement(a, inverse_diagonal_.data(), s_entries_, team)) {
      const double most =
          kSurelyFits + tuning::kDensestComplement * static_cast<double>(comm.total(a.nonzeros()));
      s_entries_ =
          split_.approximate_complement(overlapped.local, inverse_diagonal_.data(), most, team);
    }
    set_up_multigrid(s_inverse_, stored(place_complement(), s_));
  }

  /// Constraints are often numbered last, and so lie on few ranks. Then S moves, and its iteration
  /// with it.
  DistCsr<T> place_complement() {
    if (split_.complement_map.is_whole()) return DistCsr<T>(rows_of(s_entries_));
    DistCsr<T> s = block_of(std::exchange(s_entries_, {}), split_.complement_map);
    const auto migration =
        repartition(s.local, s.column_map, find_nodes(s.local, s.column_map), host_.team);
    if (!migration) return s;
    moved_ = std::make_unique<Moved>(*migration, host_);
    return migration->moved(s, host_.team);
  }

  static DistCsr<T> block_of(Csr<T> entries, const IndexMap& map) {
    return pruned(std::move(entries), map.without_ghosts(), map);
  }

  PrecondMatrix<T> stored(const DistCsr<T>& block, AnyMatrix<T>& slot) const {
    return {block, store(block, slot, host_), hermitian_};
  }

  void set_up_multigrid(AnyPrecond<T>& precond, const PrecondMatrix<T>& block) const {
    if (precond && precond->refresh(block)) return;
    precond = make_multigrid(host_, block, {.is_lean = is_lean_});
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

  /// p = S^-1 g, overwriting g.
  void solve_complement(T* g, T* p, const T* r) const {
    if (!moved_) return solve_complement_on(lower_, g, p, r);
    auto there = std::array{moved_->space.vector(), moved_->space.vector()};
    moved_->mover.forward(g, there[0].data());
    solve_complement_on(moved_->space, there[0].data(), there[1].data(), r);
    moved_->mover.back(there[1].data(), p);
  }

  /// An exact S is solved until its residual is negligible beside `r`.
  void solve_complement_on(const HostSpace<T>& space, T* g, T* p, const T* r) const {
    if (family_ != Family::flexible || leading_ == Leading::stiff || !hermitian_) {
      s_inverse_->apply(g, p);
      return;
    }
    const bool exact = leading_ == Leading::diagonal;
    const double atol =
        exact ? rtol_ * norm_of(whole_, r) / 2 : tuning::kRoughRtol * norm_of(space, g);
    int left = exact ? tuning::kMostExactIterations : tuning::kMostRoughIterations;
    space.run(steps::Clear<T>{p});
    cg(space, *s_, *s_inverse_, Cycle<T>{p, g},
       [&](const Estimate& now) { return now.residual > atol && --left > 0; });
  }

  Host host_;
  Family family_;
  int sign_;  // of the diagonal of K
  double rtol_;
  bool hermitian_;
  bool is_lean_;
  const Operator<T>& a_;
  SaddleSplit<T> split_;
  Leading leading_ = Leading::diagonal;
  HostSpace<T> whole_;
  HostSpace<T> upper_;
  HostSpace<T> lower_;
  Buffer<T> inverse_diagonal_;
  Csr<T> s_entries_;  // kept for its pattern, in one process
  std::unique_ptr<Moved> moved_;
  AnyMatrix<T> k_, s_;
  AnyPrecond<T> k_inverse_;
  AnyPrecond<T> s_inverse_;
};

}  // namespace

template <Scalar T>
AnyPrecond<T> make_schur(const Host& host, const PrecondMatrix<T>& a,
                         const PrecondOptions<T>& options) {
  const auto leads = [&](std::int32_t i) {
    return sign_of(value_at(a.csr.local, i, i)) == options.sign;
  };
  return std::make_unique<Schur<T>>(host, a, with_overlap(a.csr, host.team, leads), options);
}

TREADLE_INSTANTIATE_FUNCTION(make_schur);

}  // namespace treadle::detail
