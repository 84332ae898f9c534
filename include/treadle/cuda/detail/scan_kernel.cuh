// The one kernel of all scans. A block loads a tile, totals it, looks back, and writes it.
#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <concepts>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <span>

#include <treadle/cuda/detail/heads.cuh>
#include <treadle/cuda/detail/look_back.cuh>
#include <treadle/cuda/detail/totals.cuh>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail::gpu {

// A thread's elements fill 32 registers, and a tile most of a block's shared memory.
inline constexpr std::size_t kScanBytesAThread = 128;

/// A power of two, and at most a bit each in a word.
template <class T>
inline constexpr int kScanItems =
    std::bit_floor(std::min<std::size_t>(kScanBytesAThread / sizeof(T), kWarp));

template <class T>
inline constexpr int kScanTile = kScanItems<T> * kThreads;

/// A thread's consecutive elements.
template <ScanKind kKind, class T, class Op>
struct OwnItems {
  using Total = typename TotalOf<T, Op>::type;

  __device__ Stretch<Total> total() const {
    Total running = is_head(0) ? start_at(0) : Total(items[0]);
#pragma unroll
    for (int k = 1; k < kScanItems<T>; ++k) running = advance(running, k);
    return {running, heads != 0};
  }

  /// Replaces them with their outputs, given the total before them.
  __device__ void finish(Total running) {
#pragma unroll
    for (int k = 0; k < kScanItems<T>; ++k) {
      const T before = is_head(k) ? init : static_cast<T>(running);
      running = advance(running, k);
      items[k] = kKind == ScanKind::inclusive ? static_cast<T>(running) : before;
    }
  }

  __device__ bool is_head(int k) const { return (heads >> k & 1) != 0; }

  __device__ Total start_at(int k) const {
    if constexpr (kKind == ScanKind::inclusive) {
      return Total(items[k]);
    } else {
      return combine(op, Total(init), Total(items[k]));
    }
  }

  __device__ Total advance(const Total& running, int k) const {
    return is_head(k) ? start_at(k) : combine(op, running, Total(items[k]));
  }

  Op op;
  T init;
  unsigned heads;
  T items[kScanItems<T>];
};

template <class T, class Op>
using StretchOf = Stretch<typename TotalOf<T, Op>::type>;

/// The total of all elements before this thread's. It is of no use to the very first thread.
template <class S, class Op>
__device__ S stretch_before(const Board<S>& board, std::int64_t tile, const S& own,
                            const Join<Op>& join) {
  using Scan = cub::BlockScan<S, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage room;
  __shared__ cub::Uninitialized<S> before_tile;
  S in_tile = own;
  S of_tile;
  Scan(room).ExclusiveScan(own, in_tile, join, of_tile);
  if (thread_in_block() < kWarp) {
    const S found = look_back(board, tile, of_tile, join);
    if (thread_in_block() == 0) before_tile.Alias() = found;
  }
  __syncthreads();
  if (thread_in_block() == 0) return before_tile.Alias();
  return tile == 0 ? in_tile : join(before_tile.Alias(), in_tile);
}

template <ScanKind kKind, class T, class Op, class Heads>
__global__ void __launch_bounds__(kThreads)
    scan_tiles(Board<StretchOf<T, Op>> board, Heads heads, const T* in, T* out, std::int64_t size,
               T init, Op op) {
  using Load = cub::BlockLoad<T, kThreads, kScanItems<T>, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<T, kThreads, kScanItems<T>, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  union Room {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  };
  __shared__ Room room;

  const std::int64_t tile = take_tile(board);
  const std::int64_t first = tile * kScanTile<T>;
  const bool is_whole = size - first >= kScanTile<T>;
  OwnItems<kKind, T, Op> own{op, init};
  if (is_whole) {
    Load(room.load).Load(in + first, own.items);
  } else {  // filled up with a value that the operation is sure to take
    Load(room.load).Load(in + first, own.items, static_cast<int>(size - first), in[first]);
  }
  own.heads = own_heads<kScanItems<T>>(heads, first, size);

  // Its barrier also frees the room for the store.
  own.finish(stretch_before(board, tile, own.total(), Join<Op>{op}).total);
  if (is_whole) {
    Store(room.store).Store(out + first, own.items);
  } else {
    Store(room.store).Store(out + first, own.items, static_cast<int>(size - first));
  }
}

template <class T, class Op>
constexpr void check_scannable() {
  static_assert(std::is_trivially_copyable_v<T> && std::default_initializable<T> &&
                    sizeof(T) <= kScanBytesAThread,
                "a scan on a device takes trivially copyable elements of up to 128 bytes, with a "
                "default constructor");
  static_assert(!kIsAnyOf<T, long double, std::complex<long double>>,
                "a device has no long double; use double");
  static_assert(!kIsAnyOf<T, std::complex<float>, std::complex<double>>,
                "a device cannot compute with std::complex; use cuda::std::complex");
  static_assert(std::is_arithmetic_v<T> || !kIsOwnOperation<Op>,
                "on a device, Treadle's operations take only numbers; pass a __device__ one");
}

template <ScanKind kKind, class Heads, class T, class Op>
void queue_scan(Stream stream, Heads heads, std::span<const T> in, std::span<T> out, const T& init,
                const Op& op) {
  check_scannable<T, Op>();
  using Posts = Board<StretchOf<T, Op>>;
  check_output(in, out);
  check_reachable("the input", in);
  check_reachable("the output", out);
  if (in.empty()) return;
  const std::int64_t tiles = ceil_div(std::ssize(in), kScanTile<T>);
  const Scratch room(Posts::bytes_for(tiles), stream);
  check(cudaMemsetAsync(room.data(), 0, Posts::bytes_for(tiles), stream), "clearing memory");
  launch(scan_tiles<kKind, T, Op, Heads>, tiles, stream, Posts(room.data(), tiles), heads,
         in.data(), out.data(), std::ssize(in), init, op);
}

}  // namespace treadle::detail::gpu
