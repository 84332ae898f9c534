#include <algorithm>

#include "cuda/formats/format.hpp"
#include "cuda/formats/sell_layout.hpp"
#include "cuda/tuning.hpp"

namespace treadle::detail::gpu {

template <DeviceScalar T>
AnyFormat<T> make_format(const Rows<T>& a, const Team& team) {
  const SellSize size = sell_size(a, team);
  const bool is_regular =
      size.longest_row <=
          std::max(tuning::kGpuShortRow, a.nonzeros() / tuning::kGpuEntriesInParallel) &&
      static_cast<double>(size.slots) <=
          tuning::kGpuSellMaxPadding * static_cast<double>(a.nonzeros());
  return is_regular ? make_sell(a, team) : make_merge_csr(a, team);
}

#define TREADLE_INSTANTIATE(T) template AnyFormat<T> make_format(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
