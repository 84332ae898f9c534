#include "direct/methods/direct_solver.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "comm/gather.hpp"
#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "dist/redistribute.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
void check_root_has_room(const DistCsr<T>& a, std::optional<std::int64_t> max_memory) {
  const std::int64_t rows = a.row_map.global_size();
  const std::int64_t cols = a.column_map.global_size();
  // The entries as they arrive, in rows, and as the method takes them; and its vectors.
  const double bytes =
      (3 * sizeof(T) + 16) * static_cast<double>(a.comm().total(a.local.nonzeros())) +
      (2 * sizeof(T) + 32) * static_cast<double>(rows + cols);
  if (std::max(rows, cols) > kMaxDimension)
    throw Declined(Declined::Cause::size, "the matrix is too large for one rank");
  const double room = room_for(bytes, max_memory);
  if (!a.comm().is_root() || bytes <= room) return;
  throw Declined(
      Declined::Cause::size,
      fmt::format("the first rank would need about {:.2f} MB for the matrix, and has {:.2f} MB",
                  bytes / 1e6, room / 1e6));
}

template <Scalar T>
class Gathered final : public DirectSolver<T> {
 public:
  Gathered(DirectFactory<T> make, const DistCsr<T>& a, const DirectOptions& options)
      : DirectSolver<T>(a),
        row_map_(a.row_map),
        column_map_(a.column_map),
        whole_(gather_to_root(a, options.team)) {
    if (comm().is_root()) on_root_ = make(DistCsr<T>(rows_of(whole_)), options);
  }

  FactorCost analyse() override {
    FactorCost cost = comm().broadcast(on_root_ ? on_root_->analyse() : FactorCost());
    if (!on_root_) cost.bytes = 0;
    return cost;
  }

  void factor() override {
    if (on_root_) on_root_->factor();
    whole_ = {};
    rank_ = comm().broadcast(on_root_ ? on_root_->rank() : RankReport());
    description_ = comm().broadcast(on_root_ ? on_root_->describe() : "");
  }

  void solve(const T* b, T* x) const override {
    on_root(&DirectSolver<T>::solve, gather_to_root(row_map_, b), x);
  }
  void solve_normal(const T* g, T* x) const override {
    on_root(&DirectSolver<T>::solve_normal, gather_to_root(column_map_, g), x);
  }

  RankReport rank() const override { return rank_; }
  std::string describe() const override {
    return "The first rank holds the whole matrix, and factors it alone. " + description_;
  }

 private:
  const Communicator& comm() const { return row_map_.comm(); }

  void on_root(void (DirectSolver<T>::*call)(const T*, T*) const, const Buffer<T>& b, T* x) const {
    Buffer<T> whole_x(on_root_ ? column_map_.global_size() : 0);
    if (on_root_) std::invoke(call, on_root_, b.data(), whole_x.data());
    std::ranges::copy(scatter_from_root(column_map_, whole_x.data()), x);
    comm().check();
  }

  IndexMap row_map_;
  IndexMap column_map_;
  Csr<T> whole_;  // until it is factored
  AnyDirectSolver<T> on_root_;
  RankReport rank_;
  std::string description_;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_gathered(DirectFactory<T> make, const DistCsr<T>& a,
                                 const DirectOptions& options) {
  if (a.is_whole()) return make(a, options);
  check_root_has_room(a, options.limits.max_memory);
  return std::make_unique<Gathered<T>>(make, a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_gathered);

}  // namespace treadle::detail
