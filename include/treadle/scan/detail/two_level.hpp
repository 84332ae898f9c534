// The scan in two rounds, with no talk between threads.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

/// p workers cut the array into p + 1 parts. In the first round they total the first p, and the
/// very first, whose carry is known, is finished too. The totals are scanned. In the second round
/// they finish the last p.
template <class Scanner>
void two_level(const Scanner& scanner, std::int64_t size, typename Scanner::Carry carry,
               const Team& team) {
  const std::int64_t p = team.size();
  const auto first_block = [&](std::int64_t part) { return scan_blocks(size) * part / (p + 1); };

  std::vector<std::optional<typename Scanner::Total>> totals(first_block(p));
  team.for_each(p, [&](std::int64_t part) {
    for (std::int64_t b = first_block(part); b < first_block(part + 1); ++b) {
      const auto& total = totals[b].emplace(scanner.total(scan_block(b, size)));
      if (part > 0) continue;
      scanner.finish(scan_block(b, size), carry);
      scanner.absorb(carry, total);
    }
  });

  std::vector carries(1, carry);
  for (std::int64_t part = 1; part < p; ++part) {
    for (std::int64_t b = first_block(part); b < first_block(part + 1); ++b) {
      // NOLINTNEXTLINE(*-optional-access): value() checks
      scanner.absorb(carry, totals[b].value());
    }
    carries.push_back(carry);
  }

  team.for_each(p, [&](std::int64_t worker) {
    const Range part{first_block(worker + 1) * kScanBlock,
                     std::min(size, first_block(worker + 2) * kScanBlock)};
    if (part.size() > 0) scanner.finish(part, carries[worker]);
  });
}

}  // namespace treadle::detail
