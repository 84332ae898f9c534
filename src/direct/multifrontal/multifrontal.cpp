#include "direct/multifrontal/multifrontal.hpp"

#include <atomic>
#include <climits>
#include <exception>
#include <mutex>
#include <thread>

#include "core/os/subnormals.hpp"
#include "core/supervision.hpp"
#include "direct/multifrontal/worker.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// Runs the waves. Of several fronts that fail, the first in postorder is reported, on any team.
class WaveRunner {
 public:
  WaveRunner(const Supernodes& supernodes, const NumericOptions& options)
      : supernodes_(supernodes), options_(options) {}

  /// `factor(worker, s, stacked_before, team)` does a front, and `prepare(worker, for_tasks)` comes
  /// before that worker's part in each half of a wave.
  void run(std::span<const Wave> waves, const Team& team,
           FunctionRef<void(std::int64_t, bool)> prepare,
           FunctionRef<void(std::int64_t, int, int, const Team&)> factor) {
    for (const Wave& wave : waves) {
      std::atomic<std::size_t> taken = 0;
      const auto workers = std::min<std::int64_t>(team.size(), std::ssize(wave.tasks));
      team.for_each(workers, [&](std::int64_t worker) {
        const Team alone(1);
        prepare(worker, true);
        for (auto k = taken++; k < wave.tasks.size(); k = taken++) {
          const Subtrees& task = wave.tasks[k];
          if (task.begin > failed_) continue;
          if (failed_ != INT_MAX) prepare(worker, true);  // its stacks may not be empty
          attempt(task.begin, task.end, [&](int s) { factor(worker, s, task.end, alone); });
        }
        prepare(worker, false);
      });
      for (const int s : wave.upper) {
        prepare(0, false);
        attempt(s, s + 1, [&](int) { factor(0, s, 0, team); });
      }
      if (failure_) std::rethrow_exception(failure_);
    }
  }

 private:
  void attempt(int s, int end, FunctionRef<void(int)> factor) try {
    while (s < end && s < failed_) {
      double cycles = 0;
      for (const SubnormalMode mode(Subnormals::flushed);
           s < end && cycles < tuning::kCheckpointCycles; ++s) {
        factor(s);
        cycles += supernodes_.list[s].cycles();
      }
      const double done = done_ += cycles;
      Supervision::checkpoint();
      if (options_.on_progress && std::this_thread::get_id() == caller_)
        options_.on_progress(std::min(1.0, done / supernodes_.cycles));
    }
  } catch (const BadPivot&) {
    fail(s);
  } catch (const TooMuchFill&) {
    fail(s);
  } catch (...) {
    fail(-2);  // an interruption, say, which comes before all else
  }

  void fail(int s) {
    const std::scoped_lock lock(mutex_);
    if (options_.pivoting.least > 0) s = std::min(s, -1);  // on trial, all have one sequel
    if (s >= failed_) return;
    failed_ = s;
    failure_ = std::current_exception();
  }

  const Supernodes& supernodes_;
  const NumericOptions& options_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<double> done_ = 0;
  std::atomic<int> failed_ = INT_MAX;
  std::exception_ptr failure_;
  std::mutex mutex_;
};

template <Scalar F>
struct Plan {
  Plan(const Supernodes& supernodes, int sides, const Team& whole_team)
      : team(whole_team.one_a_processor().sized_for(
            static_cast<std::int64_t>(std::min(sides * supernodes.cycles, 0x1p62)))),
        waves(plan_waves(supernodes, team.size())) {
    const auto front = [=](const Supernode& node) {
      return sides * stride_of_front<F>(node.height()) * node.width + kBlockPadding;
    };
    const auto contribution = [=](const Supernode& node) {
      return sides * Triangle<F>{nullptr, node.below}.entries();
    };
    space = work_space_for(supernodes, waves, team.size(), {front, contribution});
  }

  Team team;
  std::vector<Wave> waves;
  WorkSpace space;
};

template <Scalar F>
FactorCost cost_of(const AssemblyTree& tree, int sides, const Team& team) {
  using W = Wide<F>;
  const Supernodes& supernodes = tree.supernodes;
  const Plan<F> plan(supernodes, sides, team);
  const int threads = plan.team.size();
  const double rows = tree.columns();
  const auto values =
      static_cast<double>(Arena<F>::capacity_for(sides * supernodes.entries, threads));
  const double packing = std::min(tuning::kGemmPackingBytes, sizeof(F) * plan.space.peak);
  return {.entries = sides * static_cast<double>(tree.entries) - (sides - 1) * rows,
          .operations = sides * tree.flops,
          .cycles = sides * supernodes.cycles * (kIsComplex<F> ? 4 : 1) *
                    (kIsSingle<F> ? tuning::kSingleTime : 1),
          .bytes = sizeof(F) * (values + plan.space.peak) + tree.bytes() +
                   supernodes.size() * double{sizeof(FactoredFront<F>) + sizeof(Contribution<F>)} +
                   rows * (sizeof(Pivot<W>) + 2 * sizeof(W) + sides * sizeof(int)) +
                   threads * (rows * sizeof(int) + packing),
          .ordering = tree.ordering};
}

}  // namespace

template <Scalar W>
FactorCost Multifrontal<W>::foreseen(Precision precision, const Team& team) const {
  return (precision == Precision::wide ? cost_of<W>
                                       : cost_of<Single<W>>)(*tree_, sides_of(symmetry_), team);
}

template <Scalar W>
void Multifrontal<W>::compute(const ScaledRows<W>& a, const NumericOptions& options) {
  tree_->complete();
  if (this->pivots_.empty()) this->pivots_ = Buffer<Pivot<W>>(a.rows);
  options.precision == Precision::wide ? compute_as<W>(a, options)
                                       : compute_as<Single<W>>(a, options);
}

template <Scalar W>
template <Scalar F>
void Multifrontal<W>::compute_as(const ScaledRows<W>& a, const NumericOptions& options) {
  if (!std::holds_alternative<FrontalFactors<F>>(factors_))
    factors_.template emplace<FrontalFactors<F>>(*tree_, symmetry_);
  auto& factors = std::get<FrontalFactors<F>>(factors_);
  const Supernodes& supernodes = tree_->supernodes;
  const int sides = sides_of(symmetry_);
  const Plan<F> plan(supernodes, sides, options.team);
  factors.values.reset(sides * supernodes.entries, plan.team.size(), options.on_growth);
  factors.names.reset(sides * a.rows, plan.team.size(), options.on_growth);
  const Csr<W> transposed = sides == 2 ? transpose<W>(a, options.team) : Csr<W>();
  Job<F> job{
      factors,
      this->pivots_.data(),
      {sides == 2 ? ScaledRows<W>{rows_of(transposed), a.column_scales, a.row_scales} : a, a},
      options.pivoting,
      options.on_growth,
      std::vector<Contribution<F>>(supernodes.size()),
      find_odd_depths(supernodes)};
  std::vector<Worker<F>> workers;
  workers.reserve(plan.team.size());
  while (std::ssize(workers) < plan.team.size()) workers.emplace_back(job);
  WaveRunner(supernodes, options)
      .run(
          plan.waves, plan.team,
          [&](std::int64_t k, bool for_tasks) {
            workers[k].reserve(for_tasks ? plan.space : WorkSpace());
          },
          [&](std::int64_t k, int s, int stacked_before, const Team& team) {
            workers[k].factor(s, stacked_before, team);
          });
  workers.front().reserve({});
  factors.max_height = 0;
  for (const FactoredFront<F>& front : factors.fronts)
    factors.max_height = std::max(factors.max_height, front.height());
}

template <Scalar W>
void Multifrontal<W>::solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const {
  if (const auto* wide = std::get_if<1>(&factors_))
    return substitute(*wide, x, trans, sweeps, team);
  substitute(std::get<2>(factors_), x, trans, sweeps, team);
}

template <Scalar W>
bool Multifrontal<W>::invert_diagonal(W* diagonal, const Team& team) const {
  const auto* const wide = std::get_if<1>(&factors_);
  if (wide) invert_selected(*wide, diagonal, team);
  return wide != nullptr;
}

TREADLE_INSTANTIATE_WIDE_CLASS(Multifrontal);

}  // namespace treadle::detail
