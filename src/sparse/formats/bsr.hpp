#pragma once

#include <algorithm>
#include <vector>

#include "sparse/formats/entries.hpp"
#include "sparse/formats/row_major.hpp"
#include "sparse/formats/simd/bsr_kernel.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

/// Block sparse row (BSR; PETSc's BAIJ): one column index for each square row-major block, which is
/// padded with zeros. Users see it as `blocks-NxN`.
template <std::floating_point T>
class Bsr : public Format<T> {
 public:
  Bsr(const Rows<T>& a, const Blocking& blocking, const Team& team)
      : cols_(a.cols),
        pattern_(a, blocking, team),
        values_(pattern_.columns.size() * size() * size()),
        strips_(split_evenly(pattern_.nodes(),
                             2 * (1 + values_.size() / (2 * tuning::kBsrValuesPerStrip)),
                             [&](std::int64_t node) { return pattern_.offsets[node] + node; })) {
    store(a, team);
  }

  double multiply(const Operands<T>& operands, const Team& team) const override {
    return sum_over_parts(strips(), operands, team, [this, operands](std::int64_t s) {
      return multiply_strip(nodes(strips_[s], strips_[s + 1]), operands);
    });
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    in_row_major_order(block, copies_, team, [&](const auto& lanes) {
      team.for_each(strips(), [&](std::int64_t s) {
        multiply_strip(nodes(strips_[s], strips_[s + 1]), lanes);
      });
    });
  }

  bool update_values(const Rows<T>& a, const Team& team) override { return store(a, team); }

  Csr<T> to_csr(const Team& team) const override {
    return csr_from_entries<T>(rows(), cols_, strips(), team,
                               [&](std::int64_t s, const auto& emit) {
                                 for (auto node = strips_[s]; node < strips_[s + 1]; ++node)
                                   for_entries(node, emit);
                               });
  }

  std::int64_t bytes() const override {
    return pattern_.bytes() + values_.bytes() + copies_.bytes();
  }

 protected:
  const BsrPattern& pattern() const { return pattern_; }
  const Pool<T>& copies() const { return copies_; }
  std::int64_t rows() const { return pattern_.first_rows[pattern_.nodes()]; }

  BsrStrip<T> nodes(std::int64_t first, std::int64_t end) const {
    return {&pattern_, values_.data(), first, end};
  }

  template <class Emit>
  void for_entries(std::int64_t node, const Emit& emit) const {
    for (std::int64_t b = pattern_.offsets[node]; b < pattern_.offsets[node + 1]; ++b) {
      const T* value = values_.data() + b * size() * size();
      for (int r = 0; r < size(); ++r) {
        for (int c = 0; c < size(); ++c, ++value) {
          if (pattern_.has_entry(b, r, c))
            emit(pattern_.top(node) + r, pattern_.columns[b] + c, *value);
        }
      }
    }
  }

 private:
  int size() const { return pattern_.size; }
  std::int64_t strips() const { return std::ssize(strips_) - 1; }

  /// False if the pattern differs.
  bool store(const Rows<T>& a, const Team& team) {
    return team.all_of(strips(), [&](std::int64_t s) {
      for (std::int64_t node = strips_[s]; node < strips_[s + 1]; ++node) {
        for (int r = 0; r < size(); ++r) {
          if (!store_row(a, node, r)) return false;
        }
      }
      return true;
    });
  }

  bool store_row(const Rows<T> a, std::int64_t node, int r) {
    const int width = size();
    const std::int64_t i = pattern_.top(node) + r;
    prefetch_entries(a, i, i + 1);
    const std::int64_t end = a.offsets[i + 1];
    std::int64_t k = i < pattern_.first_rows[node] ? end : a.offsets[i];  // padding takes nothing
    for (std::int64_t b = pattern_.offsets[node], last = pattern_.offsets[node + 1]; b < last;
         ++b) {
      T* const row = values_.data() + (b * width + r) * width;
      const std::int32_t column = pattern_.columns[b];
      unsigned present = pattern_.row_mask(b, r);
      for (int c = 0; c < width; ++c, present >>= 1) {
        if ((present & 1) == 0) {
          row[c] = 0;
        } else if (k < end && a.columns[k] == column + c) {
          row[c] = a.values[k++];
        } else {
          return false;
        }
      }
    }
    return k == end || (pattern_.symmetric && a.columns[k] >= pattern_.first_rows[node + 1]);
  }

  std::int64_t cols_;
  BsrPattern pattern_;
  Buffer<T> values_;
  std::vector<std::int64_t> strips_;
  Pool<T> copies_;
};

}  // namespace treadle::detail
