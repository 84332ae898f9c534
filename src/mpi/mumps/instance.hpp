// The only user of MUMPS's own interface.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "comm/router.hpp"
#include "direct/cost.hpp"
#include "dist/dist_csr.hpp"
#include "mpi/mumps/tuning.hpp"

namespace treadle::detail {

struct MumpsOptions {
  MPI_Comm ranks;  ///< those of the matrix
  bool is_symmetric;
  bool root_works;  ///< or else it only analyses, and holds no factors
  int threads;
  std::optional<std::int64_t> max_memory;
};

struct MumpsPivoting {
  double threshold;
  double null;  ///< a row with no larger entry left is dropped, and gets the pivot 1
};

struct PivotCounts {
  std::int64_t null = 0;
  std::int64_t negative = 0;  ///< of a real symmetric matrix
};

/// L D L' or L U of a square matrix that has been scaled, with entries and vectors left on their
/// ranks. W is double, or its complex form. All calls but the destructor are collective, and to be
/// made within `together`. What is Declined is so on every rank.
template <Scalar W>
class Mumps {
 public:
  /// Analyses the matrix in which this rank's rows have moved to `diagonals`. On the root,
  /// `positions` has the step, from 1, that eliminates each global column.
  Mumps(const DistCsr<W>& a, Buffer<int> diagonals, const Buffer<int>& positions,
        const MumpsOptions& options);
  Mumps(const Mumps&) = delete;
  Mumps& operator=(const Mumps&) = delete;
  ~Mumps();

  /// As foreseen, and then as it came out; without cycles. The bytes are those on this rank.
  const FactorCost& cost() const { return cost_; }
  /// What this rank may take, if it wants so much.
  double room(double bytes) const;

  /// Returns false if the pattern is another.
  bool take_values(const DistCsr<W>& a);
  PivotCounts factor(const MumpsPivoting& pivoting);

  /// In place, for this rank's segment. With the transpose, x is in the order of the moved rows.
  void solve(W* x, bool is_transposed = false) const;

 private:
  struct Handle;

  Triplets<W> entries_of(const DistCsr<W>& a) const;
  Router router_to_workers(std::int64_t size) const;
  /// Returns INFOG(1), which is negative for an error.
  int run(int job) const;
  bool allow_more(int retry);

  MumpsOptions options_;
  IndexMap map_;
  Buffer<int> diagonals_;
  Triplets<W> entries_;               // numbered from 1
  std::optional<Router> to_workers_;  // of a right-hand side, unless the root works

  std::unique_ptr<Handle> handle_;
  FactorCost cost_;
  double own_bytes_ = 0;  // that are taken beside MUMPS's
  int allowed_megabytes_ = 0;
};

}  // namespace treadle::detail
