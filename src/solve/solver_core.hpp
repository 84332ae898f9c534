#pragma once

#include <memory>
#include <span>

#include <treadle/core/error.hpp>

#include "solve/setup_cache.hpp"

namespace treadle::detail {

/// Whether a solver for `a`, in one process, would start with factors. It costs a few passes.
template <Scalar T>
bool would_factor(const Rows<T>& a, const SolverOptions& options);

/// What a Solver holds and does: in one process, on each of several ranks, or for a GPU.
template <Scalar T>
class SolverCore {
 public:
  /// Collective, and to be called within `together`. `a` has no ghost rows. For `twin`, see
  /// SetupCache::share_preconditioner.
  SolverCore(AnyExecutor<T> executor, const DistCsr<T>& a, const SolverOptions& options,
             const SolverHints<T>& hints, const ProductFactory<T>& lay_out = nullptr,
             const SetupCache<T>* twin = nullptr);
  /// The same on the host.
  SolverCore(const DistCsr<T>& a, const SolverOptions& options, const SolverHints<T>& hints,
             const ProductFactory<T>& lay_out = nullptr, const SetupCache<T>* twin = nullptr)
      : SolverCore(host_executor<T>(a.row_map, a.column_map, Team(options.threads)), a, options,
                   hints, lay_out, twin) {}
  SolverCore(const LinearOperator<T>& a, const SolverOptions& options, const SolverHints<T>& hints);
  /// In one process on the host, with factors of `a` that have been made by the method of the
  /// options.
  SolverCore(const DistCsr<T>& a, const SolverOptions& options, AnyDirectSolver<T> factors);

  /// Only in one process.
  Csr<T> matrix() const;
  void show_levels(const LevelVisitor& visit) const {
    const auto setup = cache_->first_usable(nullptr);
    if (setup->precond) setup->precond->show_levels(visit);
  }

  /// These are collective, and to be called within `together`. The last two are for the host.
  void update(const DistCsr<T>& a);
  std::unique_ptr<SolverCore> for_adjoint() const;
  void precondition(std::span<const T> r, std::span<T> z) const;

  /// Collective, for this rank's segments. Every rank gets the same report.
  Report solve(std::span<const T> b, std::span<T> x, const SolveOptions& options) const;

  const System<T>& system() const { return *system_; }
  const Team& team() const { return system_->executor().team(); }

 private:
  void check_intact() const {
    if (!is_intact_)
      throw Error("the last update was not finished; update again, or make a new solver");
  }
  void plan_anew(const DistCsr<T>* entries, const SetupCache<T>* twin = nullptr);

  Settings<T> settings_;
  std::unique_ptr<System<T>> system_;
  std::unique_ptr<SetupCache<T>> cache_;
  bool is_intact_ = true;  // an update that runs out of memory leaves the system half changed
};

}  // namespace treadle::detail
