#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <treadle/core/team.hpp>

#include "core/os/memory.hpp"
#include "core/pool.hpp"
#include "dist/host_matrix.hpp"
#include "krylov/simd/pass.hpp"
#include "krylov/steps.hpp"
#include "krylov/tuning.hpp"

namespace treadle::detail {

template <Scalar T>
class HostSpace;

/// The host's back end (see space.hpp).
struct Host {
  static constexpr bool kIsHost = true;
  template <Scalar T>
  using Space = HostSpace<T>;
  template <class U>
  using Mirror = std::span<const U>;

  template <Scalar T>
  AnyMatrix<T> make_operator(const DistCsr<T>& a) const {
    return make_host_matrix(a, team);
  }

  template <Scalar T>
  ResidualKernel<T> make_residual(const DistCsr<T>& a) const {
    return
        [a, threads = team](const T* b, const T* x, T* r) { wide_residual(a, b, x, r, threads); };
  }

  static double room(double bytes, std::optional<std::int64_t> limit) {
    return room_for(bytes, limit);
  }

  Team team;
};

/// The host's space (see space.hpp): vectors in memory, and passes on threads. With several
/// ranks each has a segment of every vector, and all must make the same calls.
template <Scalar T>
class HostSpace : Reducer {
 public:
  using Vector = typename Pool<T>::WorkVector;

  HostSpace(const IndexMap& map, const Host& host)
      : size_(map.owned()),
        team_(host.team.sized_for(tuning::kPassCyclesPerElement * size_)),
        comm_(map.comm()) {}

  /// Of this rank's segment.
  std::int64_t size() const { return size_; }
  const Communicator& comm() const { return comm_; }

  Vector vector() const {
    // All pools grow or none does, so every rank comes here at the same call.
    if (comm_.size() > 1 && !pool_.has_idle()) {
      Buffer<T> fresh;
      comm_.together([&] { fresh = Buffer<T>(size_); });
      pool_.add(std::move(fresh));
    }
    return pool_.borrow(size_);
  }
  /// Frees the work vectors that are not in use.
  void trim() const { pool_.trim(); }

  const T* to_host(const T* vector, Buffer<T>& /*held*/) const { return vector; }
  void from_host(T* vector, const std::function<void(T*)>& write) const { write(vector); }

  template <class Step>
    requires std::is_void_v<StepResult<Step>>
  void run(const Step& step) const {
    run_over(size_, step);
  }

  template <class Step>
  void run_over(std::int64_t count, const Step& step) const {
    team_.for_ranges(count, tuning::kPassBlock,
                     [&](std::int64_t begin, std::int64_t end) { run_block(step, {begin, end}); });
  }

  // NOLINTNEXTLINE(*-type-traits): tuple_size_v would be an error for a step that returns nothing
  template <class Step, std::size_t N = std::tuple_size<StepResult<Step>>::value>
  Partial<N> run(const Step& step) const {
    return sum_blocks<N>([&](ElementBlock block) { return run_block(step, block); });
  }

  template <std::size_t N>
  Sums<N> total(const Partial<N>& partial) const {
    Sums<N> sums = own_sums(partial);
    comm_.sum(sums);
    return sums;
  }

  template <std::size_t N, class Work>
  Sums<N> total_during(const Partial<N>& partial, const Work& work) const {
    PendingSum pending(comm_, own_sums(partial));
    work();
    Sums<N> sums{};
    pending.finish(sums);
    return sums;
  }

  std::vector<Wide<T>> project(std::span<T* const> basis, const T* w) const {
    const std::int64_t count = std::ssize(basis);
    std::vector<Wide<T>> parts(ceil_div(size_, tuning::kPassBlock) * count);
    team_.for_ranges(size_, tuning::kPassBlock, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t j = 0; j < count; ++j) {
        const auto [real, imag] = run_block(steps::Dot<T>{basis[j], w}, {begin, end});
        parts[begin / tuning::kPassBlock * count + j] = from_parts<T>(real, imag);
      }
    });
    std::vector<Wide<T>> dots(count);
    for (std::int64_t k = 0; k < std::ssize(parts); ++k) dots[k % count] += parts[k];
    comm_.sum({reinterpret_cast<double*>(dots.data()), dots.size() * (kIsComplex<T> ? 2 : 1)});
    return dots;
  }

  Partial<1> combine(std::span<T* const> basis, std::span<const Wide<T>> c, T* w) const {
    return sum_blocks<1>([&](ElementBlock block) {
      for (std::size_t j = 0; j < c.size(); ++j) {
        run_block(steps::Axpy<T, T>{w, basis[j], static_cast<T>(c[j])}, block);
      }
      return run_block(steps::Square<T>{w, 1}, block);
    });
  }

 private:
  template <std::size_t N>
  struct BlockSums {
    Sums<N> sums{};

    friend BlockSums operator+(BlockSums a, const BlockSums& b) {
      for (std::size_t s = 0; s < N; ++s) a.sums[s] += b.sums[s];
      return a;
    }
  };

  template <std::size_t N, class Work>
  Partial<N> sum_blocks(const Work& work) const {
    const auto block = [&](std::int64_t begin, std::int64_t end) {
      return BlockSums<N>{work({begin, end})};
    };
    return Partial<N>(team_.sum_ranges(size_, tuning::kPassBlock, block).sums);
  }

  std::int64_t size_;
  Team team_;
  Communicator comm_;
  Pool<T> pool_;
};

}  // namespace treadle::detail
