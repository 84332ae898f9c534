// Running totals on a GPU, in one pass. Compile with nvcc, and link treadle::cuda.
//
// The operation must be associative and need not commute. Its call is const and __device__.
// Elements are trivially copyable, and take at most 128 bytes. The output may be the input itself.
// A call queues its work on the stream and does not wait, and the result has the same bits on every
// run.
#pragma once

#include <span>
#include <type_traits>

#include <treadle/cuda/detail/scan_kernel.cuh>

namespace treadle::cuda {

/// out[i] = in[0] op ... op in[i]
template <class T, class Op = Sum>
void inclusive_scan(Stream stream, std::span<const std::type_identity_t<T>> in, std::span<T> out,
                    const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::inclusive>(stream, gpu::OneSegment{}, in, out, T{}, op);
}

/// out[0] = init, and out[i] = init op in[0] op ... op in[i - 1]
template <class T, class Op = Sum>
void exclusive_scan(Stream stream, std::span<const std::type_identity_t<T>> in, std::span<T> out,
                    const std::type_identity_t<T>& init, const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::exclusive>(stream, gpu::OneSegment{}, in, out, init, op);
}

/// A segment starts at the first element, and wherever `heads` is not zero.
template <class Flag, class T, class Op = Sum>
void inclusive_scan_by_flag(Stream stream, std::span<Flag> heads,
                            std::span<const std::type_identity_t<T>> in, std::span<T> out,
                            const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::inclusive>(stream, gpu::heads_at_flags(heads, out), in, out, T{}, op);
}

/// Each segment starts from `init`.
template <class Flag, class T, class Op = Sum>
void exclusive_scan_by_flag(Stream stream, std::span<Flag> heads,
                            std::span<const std::type_identity_t<T>> in, std::span<T> out,
                            const std::type_identity_t<T>& init, const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::exclusive>(stream, gpu::heads_at_flags(heads, out), in, out, init, op);
}

/// A segment is a run of equal keys: scalars, or a std::array, pair or tuple of them.
template <class Key, class T, class Op = Sum>
void inclusive_scan_by_key(Stream stream, std::span<Key> keys,
                           std::span<const std::type_identity_t<T>> in, std::span<T> out,
                           const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::inclusive>(stream, gpu::heads_at_keys(keys, out), in, out, T{}, op);
}

/// Each segment starts from `init`.
template <class Key, class T, class Op = Sum>
void exclusive_scan_by_key(Stream stream, std::span<Key> keys,
                           std::span<const std::type_identity_t<T>> in, std::span<T> out,
                           const std::type_identity_t<T>& init, const Op& op = {}) {
  using namespace detail;
  gpu::queue_scan<ScanKind::exclusive>(stream, gpu::heads_at_keys(keys, out), in, out, init, op);
}

}  // namespace treadle::cuda
