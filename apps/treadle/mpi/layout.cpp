#include "mpi_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "files.hpp"
#include "machine_file.hpp"
#include "model/planner.hpp"

namespace treadle::cli {

template <Scalar T>
Layout settle_layout(const detail::Ranks& ranks, const detail::Triplets<T>& entries,
                     Arguments& arguments) {
  if (arguments.layout) return *arguments.layout;
  detail::Prediction best;
  ranks.together([&] {
    if (ranks.rank() > 0) return;
    const detail::Team team(arguments.threads);
    std::vector ways =
        predictions_for(assemble(entries, team), std::array{ranks.size()},
                        read_machine(arguments.machine).machine(), team, [](double) {});
    if (arguments.names_exchange) {
      std::erase_if(ways, [&](const auto& way) { return way.exchange != arguments.exchange; });
    }
    if (!ways.empty()) best = best_of(ways);
  });
  ranks.broadcast(std::as_writable_bytes(std::span(&best, 1)));
  arguments.layout = best.layout;
  arguments.exchange = best.exchange;
  return best.layout;
}

template Layout settle_layout(const detail::Ranks&, const detail::Triplets<double>&, Arguments&);
template Layout settle_layout(const detail::Ranks&, const detail::Triplets<Complex>&, Arguments&);

void add_layout(std::span<const std::int64_t> entries, const Arguments& arguments,
                Summary& summary) {
  const auto total = static_cast<double>(std::reduce(entries.begin(), entries.end()));
  const double imbalance =
      total == 0 ? 1 : static_cast<double>(std::ranges::max(entries) * std::ssize(entries)) / total;
  const std::string layout(name(arguments.layout));
  const std::string exchange(treadle::name(arguments.exchange));
  summary.line("layout", fmt::format("{} on {}, the fullest with {:.2f} times its share", layout,
                                     count_text(std::ssize(entries), "rank"), imbalance));
  summary.line("exchange", exchange);
  summary.field("ranks", std::int64_t{std::ssize(entries)});
  summary.field("layout", layout);
  summary.field("exchange", exchange);
  summary.field("imbalance", imbalance);
}

}  // namespace treadle::cli
