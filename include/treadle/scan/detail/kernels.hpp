// The scans that are compiled into the library, once for each instruction set.
#pragma once

#include <atomic>
#include <cstdint>

#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

/// One thread's step in a single pass: it writes one block and reads the next in the same loop, so
/// that memory sees what it would see of a copy. Either block may be empty.
template <class T, class Op>
struct Handover {
  /// 1 + kScanBlock values: the identity, and the running totals of the block read last.
  Accumulator<T, Op>* prefixes;
  ScanKind kind;
  bool bypass_cache;

  T* out;
  std::int64_t out_size;
  CarryOf<T, Op> carry;

  const T* in;
  std::int64_t in_size;
};

/// Up to a block of segments. One starts at the first element, and at each nonzero head.
template <class T, class Op>
struct Segments {
  ScanKind kind;
  bool bypass_cache;
  const T* in;
  const std::uint8_t* heads;
  T* out;
  std::int64_t size;
  CarryOf<T, Op> init;
};

template <class T, class Op>
struct Kernels {
  using Total = Accumulator<T, Op>;
  using Carry = CarryOf<T, Op>;

  void (*inclusive)(const T* in, T* out, std::int64_t size, Carry carry);
  void (*exclusive)(const T* in, T* out, std::int64_t size, Carry carry);
  /// Of one block.
  Total (*total)(const T* in, std::int64_t size);
  /// Returns the total of the block that it read.
  Total (*hand_over)(const Handover<T, Op>& blocks);
  /// Sums only. Returns the total of the last segment.
  Total (*segments)(const Segments<T, Op>& block);
};

template <class... Each>
struct KernelTable : Each... {};

// Sum and Xor of signed integers have the same bits as those of unsigned ones.
using AllKernels =
    KernelTable<Kernels<std::uint32_t, Sum>, Kernels<std::uint64_t, Sum>, Kernels<float, Sum>,
                Kernels<double, Sum>, Kernels<std::uint32_t, Xor>, Kernels<std::uint64_t, Xor>,
                Kernels<std::int32_t, Min>, Kernels<std::int64_t, Min>, Kernels<std::uint32_t, Min>,
                Kernels<std::uint64_t, Min>, Kernels<float, Min>, Kernels<double, Min>,
                Kernels<std::int32_t, Max>, Kernels<std::int64_t, Max>, Kernels<std::uint32_t, Max>,
                Kernels<std::uint64_t, Max>, Kernels<float, Max>, Kernels<double, Max>>;

/// Asks Highway for the best instruction set, and remembers its kernels.
const AllKernels& choose_kernels();

extern std::atomic<const AllKernels*> chosen_kernels;

/// Highway's own dispatch would take as long as a short scan.
template <class T, class Op>
const Kernels<T, Op>& kernels() {
  const AllKernels* const all = chosen_kernels.load(std::memory_order_relaxed);
  return all ? *all : choose_kernels();
}

}  // namespace treadle::detail
