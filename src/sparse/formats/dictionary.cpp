#include "sparse/formats/dictionary.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "sparse/tuning.hpp"

namespace treadle::detail {

template <std::floating_point T>
bool Dictionary<T>::add(std::span<const T> values) {
  if (values.size() > 1 &&
      std::memcmp(values.data(), values.data() + 1, values.size_bytes() - sizeof(T)) == 0) {
    values = values.first(1);  // all the same, as in a graph
  }
  for (const T value : values) {
    std::uint16_t& slot = slots_[find(value)];
    if (slot != 0) continue;
    if (size_ == kCapacity) return false;
    table_[size_++] = value;
    slot = static_cast<std::uint16_t>(size_);
  }
  return true;
}

// Which value gets which code depends on the threads' timing, and no result depends on that.
template <std::floating_point T>
std::optional<Dictionary<T>> Dictionary<T>::of(std::span<const T> values, const Team& team) {
  Dictionary whole;
  std::mutex merging;
  std::atomic<bool> fits = true;
  team.sized_for(tuning::kDictionaryCyclesPerValue * std::ssize(values))
      .for_ranges(std::ssize(values), tuning::kDictionaryGrain,
                  [&](std::int64_t begin, std::int64_t end) {
                    if (!fits) return;
                    Dictionary part;
                    const bool part_fits = part.add(values.subspan(begin, end - begin));
                    const std::scoped_lock lock(merging);
                    if (!part_fits || !whole.add(std::span(part.table(), part.size_))) fits = false;
                  });
  return fits ? std::optional(whole) : std::nullopt;
}

template class Dictionary<float>;
template class Dictionary<double>;

}  // namespace treadle::detail
