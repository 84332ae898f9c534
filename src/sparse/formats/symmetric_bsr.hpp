#pragma once

#include <numeric>
#include <vector>

#include "core/pool.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/bsr.hpp"
#include "sparse/formats/symmetric_chunks.hpp"

namespace treadle::detail {

/// Symmetric BSR (PETSc's SBAIJ): stores the lower triangle, and applies each block and its
/// transpose while it is in registers. See symmetric_chunks.hpp for the threads. Users see it as
/// `symmetric-blocks-NxN`.
template <std::floating_point T>
class SymmetricBsr final : public Bsr<T> {
 public:
  SymmetricBsr(const Rows<T>& a, const Blocking& blocking, std::vector<SymmetricChunk> chunks,
               const Team& team)
      : Bsr<T>(a, blocking, team), chunks_(std::move(chunks)) {}

  double multiply(const Operands<T>& operands, const Team& team) const override {
    Operands<T> without_dot = operands;  // a chunk's rows are not final yet
    without_dot.dot = false;
    return multiply_chunks(without_dot, as_lane(operands), team);
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    in_row_major_order(block, this->copies(), team,
                       [&](const auto& lanes) { multiply_chunks(lanes, lanes, team); });
  }

  bool update_values(const Rows<T>& a, const Team& team) override {
    return !find_asymmetry(a, Mirror::stored, team) && Bsr<T>::update_values(a, team);
  }

  // Transposed entries land in any earlier row, so this is one part.
  Csr<T> to_csr(const Team& team) const override {
    const BsrPattern& pattern = this->pattern();
    return csr_from_entries<T>(
        this->rows(), this->rows(), 1, team, [&](std::int64_t, const auto& emit) {
          for (std::int64_t node = 0; node < pattern.nodes(); ++node) {
            this->for_entries(node, [&](std::int64_t i, std::int64_t j, T value) {
              emit(i, j, value);
              if (j < pattern.first_rows[node]) emit(j, i, value);
            });
          }
        });
  }

  std::int64_t bytes() const override {
    return Bsr<T>::bytes() + std::max(buffers_.bytes(), buffered_rows() * std::int64_t{sizeof(T)});
  }

 private:
  std::int64_t buffered_rows() const { return chunks_.back().buffer_end(); }

  /// The kernel takes `for_kernel`, and the reduction the same vectors as `lanes`.
  template <class ForKernel, int K>
  double multiply_chunks(const ForKernel& for_kernel, const LaneOperands<T, K>& lanes,
                         const Team& team) const {
    auto buffers = buffers_.borrow(K * buffered_rows());
    team.for_each(std::ssize(chunks_), [&](std::int64_t c) {
      const SymmetricChunk& chunk = chunks_[c];
      std::fill(buffers.data() + K * chunk.buffer_start, buffers.data() + K * chunk.buffer_end(),
                0);
      BsrStrip<T> strip = this->nodes(chunk.first_node, chunk.end_node);
      strip.first_own = chunk.first_row;
      strip.buffer = buffers.data() + K * chunk.place_of(chunk.first_row);
      multiply_strip(strip, for_kernel);
    });
    const std::int64_t touched = K * buffered_rows() + (lanes.dot ? this->rows() : 0);
    return team.sized_for(2 * touched).sum(std::ssize(chunks_), [&](std::int64_t c) {
      add_buffers(c, buffers.data(), lanes);
      const SymmetricChunk& chunk = chunks_[c];
      if (!lanes.dot) return 0.0;
      return std::transform_reduce(lanes.x + chunk.first_row, lanes.x + chunk.end_row,
                                   lanes.y + chunk.first_row, 0.0);
    });
  }

  template <int K>
  void add_buffers(std::int64_t c, const T* buffers, const LaneOperands<T, K> lanes) const {
    for (const SymmetricChunk from : std::span(chunks_).subspan(c)) {
      const std::int64_t end = std::min(chunks_[c].end_row, from.end_buffered);
      for (auto row = std::max(chunks_[c].first_row, from.first_buffered); row < end; ++row) {
        Lanes<T, K>::load(buffers + K * from.place_of(row)).add_to(lanes.y_row(row));
      }
    }
  }

  std::vector<SymmetricChunk> chunks_;
  Pool<T> buffers_;
};

}  // namespace treadle::detail
