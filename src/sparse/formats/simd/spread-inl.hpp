// With k vectors side by side, a tile of rows makes k tiles of elements. A spread deals out the
// rows' masks and values to the elements of each.
#if defined(TREADLE_SPREAD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_SPREAD_INL
#undef TREADLE_SPREAD_INL
#else
#define TREADLE_SPREAD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "sparse/formats/simd/dia_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using TileTag = hn::CappedTag<T, kTileRows>;

template <class T>
struct OneToOne {
  explicit OneToOne(std::int64_t /*vectors*/) {}
  static std::int64_t vectors() { return 1; }
  static void go_to(std::int64_t /*part*/) {}
  static TileMask mask(TileMask rows) { return rows; }
  static HWY_INLINE auto values(const T* of_rows, int v) {
    return hn::LoadU(TileTag<T>(), of_rows + v * hn::MaxLanes(TileTag<T>()));
  }
};

template <class T>
class OneToMany {
 public:
  explicit OneToMany(std::int64_t vectors)
      : vectors_(vectors), rows_(vectors * kTileRows), lanes_(vectors * kTileRows) {
    for (std::int64_t row = 0; row < kTileRows; ++row) {
      std::fill_n(&rows_[row * vectors], vectors, row);
      std::fill_n(&lanes_[row * vectors], vectors, row % kLanes);
    }
  }

  std::int64_t vectors() const { return vectors_; }

  HWY_INLINE void go_to(std::int64_t part) {
    first_ = part * kTileRows;
    covered_ = (TileMask{2} << rows_[first_ + kTileRows - 1]) - (TileMask{1} << rows_[first_]);
    for (int v = 0; v < kVectors; ++v) {
      starts_[v] = rows_[first_ + v * kLanes] / kLanes * kLanes;
      picks_[v] = hn::SetTableIndices(D(), &lanes_[first_ + v * kLanes]);
    }
  }

  HWY_INLINE TileMask mask(TileMask rows) const {
    const auto from = [&](std::int64_t row) {
      return UINT64_MAX << std::clamp<std::int64_t>(row * vectors_ - first_, 0, kTileRows);
    };
    auto elements = ~TileMask{0};
    for (TileMask holes = covered_ & ~rows; holes != 0; holes &= holes - 1) {
      const int row = std::countr_zero(holes);
      elements ^= static_cast<TileMask>(from(row) ^ from(row + 1));
    }
    return elements;
  }

  /// The rows of a SIMD vector of elements lie within one SIMD vector of rows.
  HWY_INLINE auto values(const T* of_rows, int v) const {
    return hn::TableLookupLanes(hn::LoadU(D(), of_rows + starts_[v]), picks_[v]);
  }

 private:
  using D = TileTag<T>;
  using Lane = hwy::MakeSigned<T>;
  using Picks = decltype(hn::SetTableIndices(D(), static_cast<const Lane*>(nullptr)));
  static constexpr std::int64_t kLanes = hn::MaxLanes(D());
  static constexpr int kVectors = kTileRows / kLanes;

  std::int64_t vectors_;
  std::vector<std::uint8_t> rows_;  // of each element of a tile of rows
  std::vector<Lane> lanes_;
  std::int64_t first_ = 0;
  TileMask covered_ = 0;
  std::array<std::int64_t, kVectors> starts_{};
  Picks picks_[kVectors] = {};  // NOLINT(*-avoid-c-arrays): std::array would drop the alignment
};

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
