// Who factors a square matrix: the root alone, or MUMPS on all ranks.
#include <fmt/core.h>

#include <thread>
#include <utility>

#include "core/failures.hpp"
#include "mpi/mumps/forecast.hpp"
#include "mpi/mumps/mumps_solver.hpp"

namespace treadle::detail {
namespace {

/// Why `work` does not fit, on any rank; or nothing if it has run.
std::optional<std::string> shortage_in(const Communicator& comm,
                                       const std::function<void()>& work) {
  comm.check();  // an earlier failure is not this work's
  try {
    if (comm.within_memory(work)) return std::nullopt;
    return "memory ran out";
  } catch (const Declined& refusal) {
    if (refusal.cause() != Declined::Cause::size) throw;
    return refusal.what();
  }
}

RankCores cores_of(const Team& team, const Communicator& comm) {
  const double threads = team.one_a_processor().size();
  const double on_node = std::max<double>(threads, std::thread::hardware_concurrency());
  return {threads, std::min(threads, on_node / comm.ranks_on_node())};
}

template <Scalar T>
class RootOrMumps final : public DirectSolver<T> {
 public:
  RootOrMumps(MPI_Comm ranks, DirectFactory<T> on_root, Symmetry symmetry, const DistCsr<T>& a,
              DirectOptions options)
      : DirectSolver<T>(a),
        ranks_(ranks),
        on_root_(on_root),
        symmetry_(symmetry),
        a_(a),
        options_(std::move(options)) {}

  FactorCost analyse() override {
    analyse_on_root();
    if (!root_lacks_ && (cost_.cycles > options_.limits.budget || !is_mumps_sooner())) return cost_;
    const std::optional<std::string> lack = analyse_on_ranks();
    if (lack && root_lacks_) refuse(*lack);
    if (lack) return_to_root(fmt::format("With MUMPS, {}.", *lack));
    return cost_;
  }

  void factor() override {
    if (is_on_ranks_ && !root_lacks_) {
      factor_on_ranks_if_regular();
    } else if (is_on_ranks_) {
      chosen_->factor();
    }
    if (!is_on_ranks_) factor_on_root_if_it_fits();
    a_ = DistCsr<T>(Csr<T>());
  }

  bool refactor(const DistCsr<T>& a) override { return chosen_->refactor(a); }
  void solve(const T* b, T* x) const override { chosen_->solve(b, x); }
  RankReport rank() const override { return chosen_->rank(); }
  std::string describe() const override { return chosen_->describe() + " " + why_; }

 private:
  const Communicator& comm() const { return a_.comm(); }

  /// A cost that is over the budget is left for the caller to decline.
  void analyse_on_root() {
    is_on_ranks_ = false;
    chosen_.reset();
    root_lacks_ = shortage_in(comm(), [&] {
      chosen_ = make_gathered(on_root_, a_, options_);
      cost_ = chosen_->analyse();
      if (cost_.cycles <= options_.limits.budget) check_affordable(cost_, options_.limits);
    });
  }

  /// Returns why it does not fit. Factors that the budget has admitted stay admitted.
  std::optional<std::string> analyse_on_ranks() {
    const double admitted = cost_.cycles;
    DirectOptions options = options_;
    if (admitted > 0) options.limits.budget = HUGE_VAL;
    options.team = Team(std::max(1, static_cast<int>(cores_of(options.team, comm()).shared)));
    is_on_ranks_ = true;
    why_ = root_lacks_ ? fmt::format("One rank cannot: {}.", *root_lacks_)
                       : "That is forecast to finish sooner than the first rank alone.";
    chosen_.reset();
    return shortage_in(comm(), [&] {
      chosen_ = make_mumps(ranks_, symmetry_, a_, options);
      cost_ = chosen_->analyse();
      if (admitted > 0) cost_.cycles = admitted;
    });
  }

  bool is_mumps_sooner() const {
    // MUMPS has no Hermitian factors, and takes the operations of L U.
    const double complex_weight = symmetry_ <= Symmetry::hermitian ? 8 : 4;
    const FactorWork work{cost_, static_cast<double>(a_.row_map.global_size()),
                          static_cast<double>(a_.nonzeros()), kIsComplex<T> ? complex_weight : 1,
                          options_.limits.solves};
    return ranks_finish_sooner(work, comm().all_gather(cores_of(options_.team, comm())));
  }

  void return_to_root(std::string why) {
    analyse_on_root();
    if (root_lacks_) throw Declined(Declined::Cause::size, *root_lacks_);
    why_ = std::move(why);
  }

  /// The root sees its pivots, so it is the better judge of a matrix that may be singular.
  void factor_on_ranks_if_regular() {
    comm().check();
    try {
      const bool fits = comm().within_memory([&] { chosen_->factor(); });
      const RankReport found = chosen_->rank();
      if (fits && found.rank == Rank::full && !found.is_singular) return;
    } catch (const Declined&) {  // NOLINT(*-empty-catch): the root may yet succeed
    }
    return_to_root("MUMPS found it singular, or ran out of memory.");
  }

  void factor_on_root_if_it_fits() {
    root_lacks_ = shortage_in(comm(), [&] { chosen_->factor(); });
    if (!root_lacks_) return;
    if (const auto lack = analyse_on_ranks()) refuse(*lack);
    chosen_->factor();
  }

  [[noreturn]] void refuse(const std::string& ranks_lack) const {
    throw Declined(Declined::Cause::size,
                   fmt::format("{}; with MUMPS, {}", root_lacks_.value_or(""), ranks_lack));
  }

  MPI_Comm ranks_;
  DirectFactory<T> on_root_;
  Symmetry symmetry_;
  DistCsr<T> a_;  // until it is factored
  DirectOptions options_;

  AnyDirectSolver<T> chosen_;
  bool is_on_ranks_ = false;
  FactorCost cost_;
  std::optional<std::string> root_lacks_;
  std::string why_ = "That is forecast to finish sooner than MUMPS on all ranks.";
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_root_or_mumps(MPI_Comm ranks, DirectFactory<T> on_root, Symmetry symmetry,
                                      const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<RootOrMumps<T>>(ranks, on_root, symmetry, a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_root_or_mumps);

}  // namespace treadle::detail
