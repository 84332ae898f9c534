#pragma once

#include <numeric>
#include <vector>

#include "core/pool.hpp"
#include "sparse/formats/dense_blocks.hpp"
#include "sparse/formats/lower_chunks.hpp"
#include "sparse/symmetry.hpp"

namespace treadle::detail {

/// The blocks of the lower triangle, shared among threads as lower_chunks.hpp describes.
template <std::floating_point T>
class SymmetricBlocks final : public DenseBlocks<T> {
 public:
  SymmetricBlocks(const Rows<T>& a, int size, std::vector<LowerChunk> chunks, const Team& team)
      : DenseBlocks<T>(a, {size, true}, team), chunks_(std::move(chunks)) {}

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
    const int size = this->size();
    return csr_from_entries<T>(
        this->rows(), this->rows(), 1, team, [&](std::int64_t, const auto& emit) {
          this->list(0, this->rows() / size, [&](std::int64_t i, std::int64_t j, T value) {
            emit(i, j, value);
            if (j < i - i % size) emit(j, i, value);
          });
        });
  }

  std::int64_t bytes() const override {
    return DenseBlocks<T>::bytes() + spilled() * std::int64_t{sizeof(T)};
  }

 private:
  std::int64_t spilled() const { return chunks_.back().spill_end; }

  void multiply_chunk(const LowerChunk& chunk, Operands<T> operands, std::int64_t vectors,
                      T* spills) const {
    operands.dot = false;  // the rows are not final yet
    const auto spill_end = [&](std::int64_t v) { return spills + v * spilled() + chunk.spill_end; };
    for (std::int64_t v = 0; v < vectors; ++v) {
      std::fill(spill_end(v) - chunk.spill_size(), spill_end(v), 0);
    }
    const std::int64_t end = chunk.end_row / this->size();
    for (std::int64_t node = chunk.first_row / this->size(); node < end;) {
      BlockStrip<T> strip = this->nodes(node, std::min(end, this->strip_end(node)));
      strip.first_own = chunk.first_row;
      for (std::int64_t v = 0; v < vectors; ++v) {
        strip.spill_end = spill_end(v);
        multiply_strip(strip, operands.vector(v));
      }
      node = strip.end_node;
    }
  }

  void add_spills(std::int64_t c, const T* spills, T* y) const {
    const LowerChunk own = chunks_[c];
    for (const LowerChunk later : std::span(chunks_).subspan(c + 1)) {
      for (auto row = std::max(own.first_row, later.first_reached); row < own.end_row; ++row) {
        y[row] += spills[later.spill_end - later.first_row + row];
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
