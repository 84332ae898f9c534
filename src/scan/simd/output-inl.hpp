// Applies the carry to a block's local prefixes, which are in cache, and writes them to memory.
#if defined(TREADLE_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_OUTPUT_INL
#undef TREADLE_OUTPUT_INL
#else
#define TREADLE_OUTPUT_INL
#endif

#include <hwy/cache_control.h>

#include <treadle/core/prefetch.hpp>

#include "scan/simd/prefixes-inl.hpp"
#include "scan/tuning.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {

/// out = carry op own, a run at a time, so that the caller can read between the writes.
template <class T, class Op>
class BlockWriter {
 public:
  using Total = Accumulator<T, Op>;

  HWY_INLINE BlockWriter(const Total* own, CarryOf<T, Op> carry, T* out, std::int64_t size,
                         bool bypass_cache)
      : own_(own),
        carry_(carry),
        out_(out),
        size_(size),
        run_end_(static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(out) % kCacheLine /
                                           sizeof(T))),
        bypass_cache_(bypass_cache) {}

  /// The first run ends at a cache-line boundary. The others have kRun elements, while any are
  /// left.
  HWY_INLINE void write_run() {
    const std::int64_t end = std::min(size_, run_end_);
    run_end_ += kRun;
    if constexpr (kLanes * sizeof(T) >= 16) {  // the smallest non-temporal store
      if (bypass_cache_ && end - i_ == kRun) {
        for (; i_ < end; i_ += kLanes) {
          hn::Stream(narrowed<T>(D(), next()), hn::Rebind<T, D>(), out_ + i_);
        }
      }
    }
    for (; i_ + kLanes <= end; i_ += kLanes) {
      if (!bypass_cache_) prefetch(out_ + i_, tuning::kScanBytesAhead);
      store_as(D(), next(), out_ + i_);
    }
    for (; i_ < end; ++i_) out_[i_] = static_cast<T>(carry_.apply(own_[i_]));
  }

  HWY_INLINE void flush() const {
    if (bypass_cache_) hwy::FlushStream();
  }

 private:
  using D = hn::ScalableTag<Total>;
  static constexpr std::int64_t kLanes = hn::MaxLanes(D());

  HWY_INLINE hn::Vec<D> next() const { return apply(D(), carry_, hn::LoadU(D(), own_ + i_)); }

  const Total* own_;
  CarryOf<T, Op> carry_;
  T* out_;
  std::int64_t size_;
  std::int64_t run_end_;
  bool bypass_cache_;
  std::int64_t i_ = 0;
};

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
