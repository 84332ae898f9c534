#pragma once

#include <numeric>
#include <vector>

#include "core/pool.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/dense_blocks.hpp"
#include "sparse/formats/lower_chunks.hpp"

namespace treadle::detail {

/// The blocks of the lower triangle, shared among threads as lower_chunks.hpp describes.
template <std::floating_point T>
class SymmetricBlocks final : public DenseBlocks<T> {
 public:
  SymmetricBlocks(const Rows<T>& a, const Blocking& blocking, std::vector<LowerChunk> chunks,
                  const Team& team)
      : DenseBlocks<T>(a, blocking, team), chunks_(std::move(chunks)) {}

  double multiply(const Operands<T>& operands, std::int64_t vectors,
                  const Team& team) const override {
    auto spills = spills_.borrow(vectors * spilled());
    team.for_each(std::ssize(chunks_), [&](std::int64_t c) {
      multiply_chunk(chunks_[c], operands, vectors, spills.data());
    });
    const std::int64_t touched = vectors * spilled() + (operands.dot ? operands.rows : 0);
    return team.sized_for(2 * touched).sum(std::ssize(chunks_), [&](std::int64_t c) {
      for (std::int64_t v = 0; v < vectors; ++v) {
        add_spills(c, spills.data() + v * spilled(), operands.vector(v).y);
      }
      return operands.dot ? dot_of(chunks_[c], operands) : 0;
    });
  }

  bool refill(const Rows<T>& a, const Team& team) override {
    return !find_asymmetry(a, Mirror::stored, team) && DenseBlocks<T>::refill(a, team);
  }

  // Mirror images land in any earlier row, so this is one part.
  Csr<T> to_csr(const Team& team) const override {
    const BlockPattern& pattern = this->pattern();
    return csr_from_entries<T>(this->rows(), this->rows(), 1, team,
                               [&](std::int64_t, const auto& emit) {
                                 for (std::int64_t node = 0; node < pattern.nodes(); ++node) {
                                   this->list(node, [&](std::int64_t i, std::int64_t j, T value) {
                                     emit(i, j, value);
                                     if (j < pattern.first_rows[node]) emit(j, i, value);
                                   });
                                 }
                               });
  }

  std::int64_t bytes() const override {
    return DenseBlocks<T>::bytes() + spilled() * std::int64_t{sizeof(T)};
  }

 private:
  std::int64_t spilled() const { return chunks_.back().spill_end(); }

  void multiply_chunk(const LowerChunk& chunk, Operands<T> operands, std::int64_t vectors,
                      T* spills) const {
    operands.dot = false;  // the rows are not final yet
    for (std::int64_t v = 0; v < vectors; ++v) {
      std::fill(spills + v * spilled() + chunk.spill_start,
                spills + v * spilled() + chunk.spill_end(), 0);
    }
    for (std::int64_t node = chunk.first_node; node < chunk.end_node;) {
      BlockStrip<T> strip = this->nodes(node, std::min(chunk.end_node, this->strip_end(node)));
      strip.first_own = chunk.first_row;
      for (std::int64_t v = 0; v < vectors; ++v) {
        strip.spill =
            spills + v * spilled() + chunk.spill_start + (chunk.first_row - chunk.first_spilled);
        multiply_strip(strip, operands.vector(v));
      }
      node = strip.end_node;
    }
  }

  void add_spills(std::int64_t c, const T* spills, T* y) const {
    for (const LowerChunk from : std::span(chunks_).subspan(c)) {
      const std::int64_t end = std::min(chunks_[c].end_row, from.end_spilled);
      for (auto row = std::max(chunks_[c].first_row, from.first_spilled); row < end; ++row) {
        y[row] += spills[from.spill_start + row - from.first_spilled];
      }
    }
  }

  static double dot_of(const LowerChunk& chunk, const Operands<T>& operands) {
    return std::transform_reduce(operands.x + chunk.first_row, operands.x + chunk.end_row,
                                 operands.y + chunk.first_row, 0.0);
  }

  std::vector<LowerChunk> chunks_;
  Pool<T> spills_;
};

}  // namespace treadle::detail
