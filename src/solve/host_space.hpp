#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include <treadle/core/team.hpp>
#include <treadle/sparse/matrix.hpp>

#include "core/pool.hpp"
#include "krylov/space.hpp"
#include "solve/simd/pass.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// The space (see krylov/space.hpp) of one process: vectors in its memory, passes on its threads.
template <Scalar T>
class HostSpace {
 public:
  /// `entries` is read only in single precision, and then holds the same matrix as `a`.
  HostSpace(const Matrix<T>& a, const Csr<T>& entries, const Team& team)
      : a_(a),
        entries_(entries),
        size_(a.rows()),
        team_(team.sized_for(kCyclesPerElement * size_)) {}

  auto vector() const { return pool_.borrow(size_); }

  template <class Step>
    requires std::is_void_v<StepResult<Step>>
  void run(const Step& step) const {
    team_.for_ranges(size_, kBlock,
                     [&](std::int64_t begin, std::int64_t end) { run_block(step, {begin, end}); });
  }

  template <class Step, std::size_t N = std::tuple_size<StepResult<Step>>::value>
  Partial<HostSpace, N> run(const Step& step) const {
    const auto block = [&](std::int64_t begin, std::int64_t end) {
      return BlockSums<N>{run_block(step, {begin, end})};
    };
    return Partial<HostSpace, N>(team_.sum_ranges(size_, kBlock, block).sums);
  }

  void residual(const T* b, const T* x, T* r) const {
    if constexpr (kIsSingle<T>) {
      // The rounding errors of a single-precision product can exceed the tolerance, and hide it.
      const Rows<T> a = rows_of(entries_);
      run([=](std::int64_t i) {
        Wide<T> rest = b[i];
        for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          rest -= Wide<T>(a.values[k]) * Wide<T>(x[a.columns[k]]);
        }
        r[i] = static_cast<T>(rest);
      });
    } else {
      a_.multiply({x, x + size_}, {r, r + size_});
      run([=](std::int64_t i) { r[i] = b[i] - r[i]; });
    }
  }

  Partial<HostSpace, 1> multiply_dot(const T* x, T* y) const {
    return Partial<HostSpace, 1>({std::real(a_.multiply_dot({x, x + size_}, {y, y + size_}))});
  }

  template <std::size_t N>
  Sums<N> total(const Partial<HostSpace, N>& partial) const {
    return partial.sums_;
  }

 private:
  // Fixed, so that sums have the same bits on any team.
  static constexpr std::int64_t kBlock = 4096;
  static constexpr std::int64_t kCyclesPerElement = 2;

  template <std::size_t N>
  struct BlockSums {
    Sums<N> sums{};

    friend BlockSums operator+(BlockSums a, const BlockSums& b) {
      for (std::size_t s = 0; s < N; ++s) a.sums[s] += b.sums[s];
      return a;
    }
  };

  const Matrix<T>& a_;
  const Csr<T>& entries_;
  std::int64_t size_;
  Team team_;
  Pool<T> pool_;
};

}  // namespace treadle::detail
