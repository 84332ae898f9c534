// Scans a column that arrives in batches, and finds where it overflows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

using Numbers = std::variant<std::vector<std::int64_t>, std::vector<double>>;

enum class ScanOperation : std::uint8_t { sum, product, min, max };

std::string_view name(ScanOperation operation);

class RunningTotals {
 public:
  RunningTotals(ScanOperation operation, ScanKind kind, const Team& team)
      : operation_(operation), kind_(kind), team_(team) {}

  /// Replaces the next values with their totals. `heads` is 1 where a segment starts, else 0.
  /// Once a batch is real, all later ones must be.
  ///
  /// If a total overflows, returns the index of the value that made it. That may be -1, the last of
  /// the batch before, since an exclusive scan has no use for a total until the next value comes.
  std::optional<std::int64_t> scan(Numbers& values, std::span<const std::uint8_t> heads);

 private:
  template <class T, class Op>
  std::optional<std::int64_t> scan_as(std::vector<T>& values, std::span<const std::uint8_t> heads);

  template <class T>
  std::optional<T> carry() const;

  ScanOperation operation_;
  ScanKind kind_;
  Team team_;
  std::variant<std::monostate, std::int64_t, double> last_;
  double lost_ = 0;  // what rounding has left out of a sum in `last_`
  bool last_overflowed_ = false;
};

}  // namespace treadle::detail
