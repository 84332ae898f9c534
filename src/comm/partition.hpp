#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <treadle/core/buffer.hpp>

namespace treadle::detail {

/// Which rank owns each index of a vector. In the *global* numbering each rank owns a range, which
/// may be empty. The caller's own is the *natural* numbering; it differs only where ranks own
/// scattered indices. These are PETSc's terms.
class Partition {
 public:
  static Partition of_sizes(std::span<const std::int64_t> sizes);
  static Partition even(std::int64_t size, int ranks);
  /// Ranges of about equal weight. `weights` are those of runs of `run` indices.
  static Partition balanced(std::int64_t size, std::span<const double> weights, std::int64_t run,
                            int ranks);
  /// Natural index i belongs to rank i % ranks.
  static Partition cyclic(std::int64_t size, int ranks);
  static Partition listed(std::span<const int> owners, int ranks);

  std::int64_t total() const { return bounds_.back(); }
  std::int64_t begin(int rank) const { return bounds_[rank]; }
  std::int64_t end(int rank) const { return bounds_[rank + 1]; }
  std::int64_t size(int rank) const { return end(rank) - begin(rank); }
  int ranks_with_rows() const;
  int owner(std::int64_t global) const {
    return static_cast<int>(std::ranges::upper_bound(bounds_, global) - bounds_.begin()) - 1;
  }

  std::int64_t to_global(std::int64_t natural) const {
    if (cycle_ > 0) return begin(static_cast<int>(natural % cycle_)) + natural / cycle_;
    return order_ ? order_->global[natural] : natural;
  }

  std::int64_t to_natural(std::int64_t global) const {
    if (cycle_ == 0) return order_ ? order_->natural[global] : global;
    const int rank = owner(global);
    return (global - begin(rank)) * cycle_ + rank;
  }

 private:
  struct Permutation {
    Buffer<std::int32_t> global;
    Buffer<std::int32_t> natural;
  };

  std::vector<std::int64_t> bounds_{0};
  int cycle_ = 0;
  std::shared_ptr<const Permutation> order_;
};

}  // namespace treadle::detail
