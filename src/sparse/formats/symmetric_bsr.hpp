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

  double multiply(const Operands<T>& operands, std::int64_t vectors,
                  const Team& team) const override {
    auto buffers = buffers_.borrow(vectors * buffered_rows());
    team.for_each(std::ssize(chunks_), [&](std::int64_t c) {
      multiply_chunk(chunks_[c], operands, vectors, buffers.data());
    });
    const std::int64_t touched = vectors * buffered_rows() + (operands.dot ? operands.rows : 0);
    return team.sized_for(2 * touched).sum(std::ssize(chunks_), [&](std::int64_t c) {
      for (std::int64_t v = 0; v < vectors; ++v) {
        add_buffers(c, buffers.data() + v * buffered_rows(), operands.vector(v).y);
      }
      return operands.dot ? dot_of(chunks_[c], operands) : 0;
    });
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
    return Bsr<T>::bytes() + buffered_rows() * std::int64_t{sizeof(T)};
  }

 private:
  std::int64_t buffered_rows() const { return chunks_.back().buffer_end(); }

  void multiply_chunk(const SymmetricChunk& chunk, Operands<T> operands, std::int64_t vectors,
                      T* buffers) const {
    operands.dot = false;  // the rows are not final yet
    for (std::int64_t v = 0; v < vectors; ++v) {
      std::fill(buffers + v * buffered_rows() + chunk.buffer_start,
                buffers + v * buffered_rows() + chunk.buffer_end(), 0);
    }
    for (std::int64_t node = chunk.first_node; node < chunk.end_node;) {
      BsrStrip<T> strip = this->nodes(node, std::min(chunk.end_node, this->strip_end(node)));
      strip.first_own = chunk.first_row;
      for (std::int64_t v = 0; v < vectors; ++v) {
        strip.buffer = buffers + v * buffered_rows() + chunk.buffer_start +
                       (chunk.first_row - chunk.first_buffered);
        multiply_strip(strip, operands.vector(v));
      }
      node = strip.end_node;
    }
  }

  void add_buffers(std::int64_t c, const T* buffers, T* y) const {
    for (const SymmetricChunk from : std::span(chunks_).subspan(c)) {
      const std::int64_t end = std::min(chunks_[c].end_row, from.end_buffered);
      for (auto row = std::max(chunks_[c].first_row, from.first_buffered); row < end; ++row) {
        y[row] += buffers[from.buffer_start + row - from.first_buffered];
      }
    }
  }

  static double dot_of(const SymmetricChunk& chunk, const Operands<T>& operands) {
    return std::transform_reduce(operands.x + chunk.first_row, operands.x + chunk.end_row,
                                 operands.y + chunk.first_row, 0.0);
  }

  std::vector<SymmetricChunk> chunks_;
  Pool<T> buffers_;
};

}  // namespace treadle::detail
