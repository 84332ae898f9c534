#include "solve/host_stage.hpp"

#include <fmt/core.h>

#include "core/os/memory.hpp"
#include "precond/amg/multigrid.hpp"
#include "precond/block_jacobi.hpp"
#include "precond/chebyshev.hpp"
#include "precond/ic0.hpp"
#include "precond/ilu0.hpp"
#include "precond/jacobi.hpp"
#include "precond/own_block.hpp"
#include "precond/schur.hpp"
#include "solve/cholesky_stage.hpp"
#include "solve/factored.hpp"
#include "solve/gathered_stage.hpp"
#include "solve/qr_inverse.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

// The Schur complement may have this many times the entries of A.
constexpr double kDensestComplement = 20;

template <Scalar T>
class CallersInverse final : public Inverse<T> {
 public:
  CallersInverse(LinearMap<T> map, const HostSpace<T>& space)
      : map_(std::move(map)), space_(space) {}

  /// It may be collective, so it is called even on a rank that has failed.
  void apply(const T* r, T* z) const override try {
    map_({r, r + space_.size()}, {z, z + space_.size()});
  } catch (...) {
    space_.ranks().attempt([] { std::rethrow_exception(std::current_exception()); });
  }

 private:
  LinearMap<T> map_;
  const HostSpace<T>& space_;
};

template <Scalar T>
class StageBuilder {
 public:
  StageBuilder(const Rung& rung, const HostSystem<T>& system, const Rows<T>* rows,
               const Wishes<T>& wishes)
      : rung_(rung), system_(system), facts_(system.facts()), rows_(rows), wishes_(wishes) {}

  Stage<T> build(double lu_flops) && {
    stage_.lu_flops = lu_flops;
    if (!system_.ranks().within_memory([&] { set_up(); })) {
      stage_.inverse.reset();
      skip(Reason::out_of_memory, "Its set-up does not fit in memory.");
    }
    return std::move(stage_);
  }

 private:
  void set_up() {
    if (!is_direct(rung_.method)) {
      precondition();
    } else if (facts_.ranks > 1) {
      if (rung_.method == Method::lu && !is_affordable()) return;
      stage_ = gathered_stage(rung_, system_, rows(), wishes_, stage_.lu_flops);
    } else if (rung_.method == Method::cholesky) {
      set_up_cholesky(stage_, rung_, rows(), system_, wishes_.options);
    } else if (rung_.method == Method::qr) {
      triangulate();
    } else {
      factor();
    }
  }

  /// The fullest rank decides for all.
  void precondition() {
    const auto most = [&](std::int64_t own) {
      return system_.ranks().most(static_cast<double>(own));
    };
    const UnitBytes bytes{.vector = sizeof(T) * most(std::max(own_rows(), system_.own_cols())),
                          .matrix = (sizeof(T) + sizeof(std::int32_t)) *
                                    most(facts_.has_entries ? system_.matrix().nonzeros() : 0)};
    if (!find_room(stage_, rung_, facts_.rows, wishes_.options.restart, bytes,
                   [&](double wanted) { return room_for(wanted); })) {
      return;
    }
    stage_.inverse = rung_.method == Method::lsmr ? for_normal_equations() : preconditioner();
    stage_.detail = stage_.inverse->describe();
  }

  AnyInverse<T> preconditioner() {
    using enum Preconditioner;
    const Team& team = system_.team();
    const bool definite = is_lanczos(rung_.method);
    switch (rung_.preconditioner) {
      case jacobi:
        return definite ? scaling(jacobi_factors(rows(), system_.ranks(), team))
                        : make_signed_jacobi(rows(), team);
      case chebyshev:
        return std::make_unique<Chebyshev<T>>(target(), kWideChebyshev);
      case schur:
        return make_schur(target(), schur_options(definite));
      case custom:
        return std::make_unique<CallersInverse<T>>(wishes_.preconditioner, system_.domain());
      case none:
        if (is_cg(rung_.method) && facts_.has_entries)
          return scaling(identity_factors(rows(), system_.ranks(), team));
        return scaling({.uniform = 1 / system_.size()});
      default:
        return on_own_block<T>(target(), [&](const Target<T>& a) { return for_one_block(a); });
    }
  }

  AnyInverse<T> scaling(DiagonalFactors<Real<T>> factors) const {
    return std::make_unique<DiagonalScaling<T>>(system_.own_cols(), std::move(factors),
                                                system_.team());
  }

  AnyInverse<T> for_one_block(const Target<T>& a) const {
    using enum Preconditioner;
    switch (rung_.preconditioner) {
      case block_jacobi:
        return make_block_jacobi(a.rows, a.team);
      case sgs:
        return make_sweeps(gauss_seidel(a.rows, a.team));
      case ic0:
        return make_sweeps(incomplete_cholesky(a.rows, facts_.survey.sign(), a.team));
      case ilu0:
        return make_sweeps(incomplete_lu(a.rows, a.team));
      default:
        return make_multigrid<T>(a, wishes_.near_null);
    }
  }

  SchurOptions schur_options(bool definite) const {
    const SchurForm general = stage_.shape.flexible ? SchurForm::flexible : SchurForm::fixed;
    return {
        .form = definite ? SchurForm::definite : general,
        .sign = facts_.survey.sign(),
        .rtol = std::max(wishes_.goal.tolerance.rtol, std::pow(kEpsilon<T>, 0.75)),
        .most_entries = kSurelyFits + kDensestComplement * static_cast<double>(facts_.nonzeros)};
  }

  /// LSMR sees A over its size.
  AnyInverse<T> for_normal_equations() {
    if (rung_.preconditioner == Preconditioner::custom) return preconditioner();
    const std::int64_t cols = system_.domain().size();
    if (rung_.preconditioner == Preconditioner::none) return scaling({});
    Buffer<Real<T>> factors =
        facts_.is_square() ? weigh_columns(rows(), system_.portion()).each
                           : copy_of<Real<T>>(std::span(system_.weights(), cols), system_.team());
    for (Real<T>& factor : factors) {
      factor = static_cast<Real<T>>(
          std::min(squared(factor, system_.size()), std::sqrt(double{kLargest})));
    }
    return scaling({std::move(factors)});
  }

  void triangulate() {
    if (std::min(facts_.rows, facts_.cols) == 0) return;
    const double bytes = QrInverse<T>::bytes(facts_);
    if (!fits_or_skips(stage_, bytes, room_for(bytes))) return;
    auto inverse = std::make_unique<QrInverse<T>>(target(), system_.weights());
    if (!inverse->has_full_rank()) {
      return skip(Reason::singular, "The rank is not full, to working precision.");
    }
    stage_.inverse = std::move(inverse);
  }

  void factor() {
    if (std::min(facts_.rows, facts_.cols) == 0) return;  // x = 0 is then the solution
    auto factored = factors(facts_.is_square() ? LuForm::square : LuForm::full_rank);
    if (!factored) return;
    const bool deficient = factored->lu().is_singular();
    stage_.singular = deficient && facts_.is_square();
    if (deficient) stage_.rank = Rank::deficient;
    if (facts_.is_square()) stage_.rank = factored->lu().rank();
    if (stage_.singular ? !factored->lu().solves_consistent_systems() : deficient) {
      factored.reset();
      stage_.is_damped = true;
      factored = factors(LuForm::damped);
      if (!factored) {
        skip(Reason::breakdown,
             "The matrix is too singular for plain factors, and damped ones were ruled out. " +
                 stage_.detail);
        return;
      }
    }
    const char* const finding = stage_.singular ? ", and show the matrix to be singular"
                                                : ". The rank is not full, so singular values "
                                                  "under about 1e-7 of the largest are dropped";
    stage_.detail = fmt::format("The factors have {} entries{}.", factored->lu().entries(),
                                deficient ? finding : "");
    stage_.inverse = std::move(factored);
  }

  /// Null, with the stage skipped, if they cost too much.
  std::unique_ptr<Factored<T>> factors(LuForm form) {
    const bool plain = form == LuForm::square;
    if (!is_affordable()) return nullptr;
    if (facts_.nonzeros * (plain ? 1 : 2) + facts_.rows + facts_.cols > kMostLuEntries) {
      skip(Reason::out_of_memory, "The matrix has more entries than SuperLU can index.");
      return nullptr;
    }
    if (plain && wishes_.goal.refines && system_.precise().has_floating) ground_floating_parts();
    auto factored = std::make_unique<Factored<T>>(target(), form,
                                                  plain ? std::vector<double>() : column_scales());
    restored_.reset();
    const LuPlan& plan = factored->lu().plan();
    stage_.lu_flops = plan.ordering.flops;
    if (!is_affordable() || !fits_or_skips(stage_, plan.bytes, room_for(plan.bytes)) ||
        !fits_or_skips(stage_, plan.address_space, static_cast<double>(address_space_left()))) {
      return nullptr;
    }
    if (!plan.indexable) {
      skip(Reason::out_of_memory, "The factors have more entries than SuperLU can index.");
      return nullptr;
    }
    factored->lu().factor(form == LuForm::full_rank ? IfSingular::leave : IfSingular::shift,
                          kEpsilon<T>);
    return factored;
  }

  /// Doubles the largest diagonal entry of each. That makes the part regular, and changes no
  /// solution for a b that sums to zero, but for a constant.
  void ground_floating_parts() {
    const PreciseMatrix<T>& a = system_.precise();
    std::vector<std::int64_t> grounds(a.parts.count(), -1);
    for (std::int64_t i = 0; i < a.rows.rows; ++i) {
      const std::int32_t part = a.parts.of(Parts::Side::rows, i);
      if (a.floating[part] && a.row_norms[i] == a.part_norms[part]) grounds[part] = i;
    }
    Csr<T> grounded = copy_of(rows(), system_.team());
    const Rows<T> copy = rows_of(grounded);
    for (const std::int64_t i : grounds) {
      if (i >= 0) grounded.values()[find_entry(copy, i, i) - copy.values] *= 2;
    }
    restored_ = std::move(grounded);
    rows_ = nullptr;
  }

  /// Unless the matrix is tall it gets one scale for all, which keeps the solution of least norm.
  std::vector<double> column_scales() const {
    if (facts_.rows <= facts_.cols) return std::vector<double>(facts_.cols, 1.0 / system_.size());
    return {system_.weights(), system_.weights() + facts_.cols};
  }

  bool is_affordable() {
    if (stage_.lu_flops <= rung_.patience) return true;
    skip(Reason::too_slow,
         fmt::format("The factors would take {:.0e} operations.", stage_.lu_flops));
    return false;
  }

  double room_for(double bytes) const {
    const double own = detail::room_for(bytes, wishes_.options.max_memory);
    return std::ranges::min(system_.ranks().all_gather(own));
  }

  void skip(Reason reason, std::string detail) {
    stage_.skipped = reason;
    stage_.detail = std::move(detail);
  }

  Rows<T> rows() {
    if (rows_) return *rows_;
    if (!restored_) restored_ = system_.matrix().entries(system_.team());
    return rows_of(*restored_);
  }
  Target<T> target() { return system_.target(rows()); }
  std::int64_t own_rows() const { return system_.range().size(); }

  static constexpr Real<T> kLargest = std::numeric_limits<Real<T>>::max();

  const Rung& rung_;
  const HostSystem<T>& system_;
  const Facts& facts_;
  const Rows<T>* rows_;
  const Wishes<T>& wishes_;
  std::optional<Csr<T>> restored_;
  Stage<T> stage_{rung_.method};
};

}  // namespace

template <Scalar T>
Stage<T> make_host_stage(const HostSystem<T>& system, const Rung& rung, const Rows<T>* rows,
                         const Wishes<T>& wishes, double lu_flops) {
  return StageBuilder<T>(rung, system, rows, wishes).build(lu_flops);
}

#define TREADLE_INSTANTIATE(T)                                                         \
  template Stage<T> make_host_stage(const HostSystem<T>&, const Rung&, const Rows<T>*, \
                                    const Wishes<T>&, double);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
