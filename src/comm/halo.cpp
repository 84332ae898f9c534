#include "comm/halo.hpp"

#include <numeric>
#include <span>
#include <vector>

namespace treadle::detail {
namespace {

std::vector<Halo::Neighbour> neighbours_of(std::span<const std::int64_t> counts) {
  std::vector<Halo::Neighbour> neighbours;
  std::int64_t begin = 0;
  for (int rank = 0; rank < std::ssize(counts); begin += counts[rank++]) {
    if (counts[rank] > 0) neighbours.push_back({rank, begin, counts[rank]});
  }
  return neighbours;
}

}  // namespace

Halo Halo::plan(const Communicator& comm, const Partition& partition,
                std::span<const std::int64_t> ghosts) {
  std::vector<std::int64_t> wanted(comm.size());
  Buffer<std::int32_t> requests(std::ssize(ghosts));  // as the owners number them
  for (std::int64_t k = 0; k < requests.size(); ++k) {
    const int owner = partition.owner(ghosts[k]);
    ++wanted[owner];
    requests[k] = static_cast<std::int32_t>(ghosts[k] - partition.begin(owner));
  }
  const std::vector<std::int64_t> asked = comm.all_to_all(wanted);
  Halo halo{neighbours_of(wanted), neighbours_of(asked),
            Buffer<std::int32_t>(std::reduce(asked.begin(), asked.end()))};
  Messages messages(comm);
  comm.check();
  for (const auto& [rank, begin, count] : halo.users)
    messages.receive(rank, &halo.shared[begin], count);
  for (const auto& [rank, begin, count] : halo.owners) messages.send(rank, &requests[begin], count);
  messages.wait();
  return halo;
}

}  // namespace treadle::detail
