// Predicts the time of a product on ranks of one thread, without MPI.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <treadle/dist/layout.hpp>
#include <treadle/model/machine.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

inline constexpr int kMostPlannedRanks = 4096;

struct PlanOptions {
  /// Both counts are considered, the powers of two between them, and every small count where that
  /// does not take long.
  int min_ranks = 1;
  int max_ranks = 16;
  int threads = 0;  ///< for the planning; 0: as many as this process may use
  /// Told, on the calling thread, the share that is done. It may throw to stop the work.
  std::function<void(double share)> progress = nullptr;
};

struct Prediction {
  Layout layout = Layout::rows;
  Exchange exchange = Exchange::neighbours;
  int ranks = 1;
  std::int64_t volume = 0;    ///< the values that all ranks send
  std::int64_t messages = 0;  ///< of all ranks
  double imbalance = 1;       ///< the most entries of a rank over the mean
  double seconds = 0;         ///< of the slowest rank
};

/// One for each layout and exchange that can serve each count, by rising count. One rank has one.
template <Scalar T>
std::vector<Prediction> predict_products(const Csr<T>& a, const Machine& machine = {},
                                         const PlanOptions& options = {});

/// The earliest of those that are close to the fastest, since fewer ranks and plainer layouts are
/// worth a difference that the model cannot resolve. Throws Error if there are none.
const Prediction& best_of(std::span<const Prediction> predictions);

}  // namespace treadle
