// Scans a column that arrives in batches, and finds where it overflows.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>
#include <treadle/scan/options.hpp>

namespace treadle::detail {

using Numbers = std::variant<std::vector<std::int64_t>, std::vector<double>>;

/// Returns `use(values, op)` with the types that they have.
template <class Use>
auto with_operation(ScanOperation operation, Numbers& batch, const Use& use) {
  const auto use_values = [&](auto& values) {
    if (operation == ScanOperation::sum) return use(values, Sum{});
    if (operation == ScanOperation::product) return use(values, Product{});
    return operation == ScanOperation::min ? use(values, Min{}) : use(values, Max{});
  };
  return std::visit(use_values, batch);
}

/// An inclusive scan in place that starts again at `heads`. A product must overflow only where a
/// running one does.
using BatchScan = std::function<void(ScanOperation, Numbers&, std::span<const std::uint8_t> heads)>;

class RunningTotals {
 public:
  /// Scans on the team, or by `offload` (to a GPU) if that is given.
  RunningTotals(ScanOperation operation, ScanKind kind, const Team& team,
                BatchScan offload = nullptr)
      : operation_(operation), kind_(kind), team_(team), offload_(std::move(offload)) {}

  /// Replaces the next values with their totals. `heads` is 1 where a segment starts, else 0.
  /// Once a batch is real, all later ones must be.
  ///
  /// If a total overflows, returns the index of the value that made it. That may be -1, the last of
  /// the batch before, since an exclusive scan has no use for a total until the next value comes.
  std::optional<std::int64_t> scan(Numbers& values, std::span<const std::uint8_t> heads);

 private:
  template <class T, class Op>
  std::optional<std::int64_t> scan_as(std::vector<T>& values, std::span<const std::uint8_t> heads);

  template <class T, class Op>
  std::vector<T> totals_of(const std::vector<T>& values, std::span<const std::uint8_t> heads,
                           CarryOf<T, Op>& carry) const;
  template <class T, class Op>
  std::vector<T> scanned(std::vector<T> values, std::span<const std::uint8_t> heads,
                         bool has_heads) const;

  template <class T>
  std::optional<T> carry() const;

  ScanOperation operation_;
  ScanKind kind_;
  Team team_;
  BatchScan offload_;
  std::variant<std::monostate, std::int64_t, double> last_;
  double compensation_ = 0;  // the Kahan-style error term of a sum in `last_`
  bool last_overflowed_ = false;
};

}  // namespace treadle::detail
