#include "comm/index_map.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace treadle::detail {

IndexMap::IndexMap(Communicator comm, Partition partition)
    : comm_(std::move(comm)),
      first_(partition.begin(comm_.rank())),
      owned_(partition.size(comm_.rank())) {
  shared_ = std::make_shared<Shared>(Shared{std::move(partition)});
}

IndexMap IndexMap::with_ghosts(std::vector<std::int64_t> ghosts) const {
  if (is_whole()) return *this;
  IndexMap made = *this;
  Halo halo = Halo::plan(comm_, partition(), ghosts);
  made.shared_ = std::make_shared<Shared>(Shared{partition(), std::move(ghosts), std::move(halo)});
  return made;
}

IndexMap IndexMap::resized(std::int64_t owned) const {
  return is_whole() ? IndexMap(owned)
                    : IndexMap(comm_, Partition::of_sizes(comm_.all_gather(owned)));
}

std::int32_t IndexMap::to_local(std::int64_t global) const {
  if (owns(global)) return static_cast<std::int32_t>(global - first_);
  const std::span<const std::int64_t> all = ghosts();
  return static_cast<std::int32_t>(owned_ + (std::ranges::lower_bound(all, global) - all.begin()));
}

IndexMap IndexMap::subset(std::span<const std::int32_t> kept,
                          const std::function<void(std::int64_t, std::int32_t)>& renumber) const {
  IndexMap made = resized(std::ssize(kept));
  if (is_whole()) return made;
  constexpr std::int64_t kDropped = -1;
  Buffer<std::int64_t> global(size(), kDropped);
  for (std::int64_t k = 0; k < made.owned(); ++k) global[kept[k]] = made.to_global(k);
  update_ghosts(global.data());
  std::vector<std::int64_t> remaining;
  for (std::int64_t local = owned_; local < size(); ++local) {
    if (global[local] == kDropped) continue;
    renumber(local, static_cast<std::int32_t>(kept.size() + remaining.size()));
    remaining.push_back(global[local]);
  }
  return made.with_ghosts(std::move(remaining));
}

}  // namespace treadle::detail
