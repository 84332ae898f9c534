// Running totals of contiguous ranges.
//
// The operation must be associative, need not commute, and is called from several threads. Values
// are converted to the output's type before it sees them. The output may be the input itself.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include <treadle/core/monoid.hpp>
#include <treadle/scan/detail/choose.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {
namespace detail {

/// The type of a total that starts from an Init. A literal 0 must not narrow it to int.
template <class Init, class Value>
auto reduced() {
  if constexpr (std::integral<Init> && std::integral<Value>) {
    return std::conditional<(sizeof(Init) > sizeof(Value)), Init, Value>();
  } else if constexpr (std::is_arithmetic_v<Init> &&
                       (std::is_arithmetic_v<Value> || kRounds<Value>)) {
    return std::common_type<Init, Value>();
  } else {
    return std::conditional<std::is_array_v<Init>, Value, Init>();
  }
}

template <class Op>
concept HasIdentity = requires { Op::template identity<int>(); };

}  // namespace detail

/// out[i] = in[0] op ... op in[i]
template <detail::Array In, detail::Array Out, class Op = Sum>
void inclusive_scan(const In& in, Out&& out, const Op& op = {}, ScanOptions options = {}) {
  using namespace detail;
  scan<ScanKind::inclusive>(reading(in), writing(out), std::optional<ValueOf<Out>>(),
                            recognised<ValueOf<Out>>(op), options);
}

template <detail::Array In, detail::Array Out>
void inclusive_scan(const In& in, Out&& out, ScanOptions options) {
  treadle::inclusive_scan(in, out, Sum{}, options);
}

/// out[0] = init, and out[i] = init op in[0] op ... op in[i - 1]
template <detail::Array In, detail::Array Out, class Op = Sum>
void exclusive_scan(const In& in, Out&& out, const detail::ValueOf<Out>& init, const Op& op = {},
                    ScanOptions options = {}) {
  using namespace detail;
  scan<ScanKind::exclusive>(reading(in), writing(out), std::optional<ValueOf<Out>>(init),
                            recognised<ValueOf<Out>>(op), options);
}

template <detail::Array In, detail::Array Out>
void exclusive_scan(const In& in, Out&& out, const detail::ValueOf<Out>& init,
                    ScanOptions options) {
  treadle::exclusive_scan(in, out, init, Sum{}, options);
}

/// init op in[0] op ... op in[n - 1]. Numbers are totalled in the type of the elements, unless that
/// of `init` is wider, or floating where they are integers. Anything else has the type of `init`.
template <detail::Array In, class Init, class Op = Sum>
  requires(!detail::HasIdentity<Init>)
auto reduce(const In& in, const Init& init, const Op& op = {}, ThreadOptions options = {}) {
  using namespace detail;
  using To = typename decltype(reduced<Init, ValueOf<In>>())::type;
  const std::int64_t size = std::ranges::ssize(in);
  const auto scanner =
      scanner_for<ScanKind::inclusive>(reading(in), static_cast<To*>(nullptr), recognised<To>(op));
  using Scanner = decltype(scanner);
  const Team team = team_for_scan<Scanner>(size, Team(options.threads));
  const auto total_of = [&](std::int64_t b) { return scanner.total(scan_block(b, size)); };

  std::vector<std::optional<typename Scanner::Total>> totals(team.size() > 1 ? scan_blocks(size)
                                                                             : 0);
  team.for_each(std::ssize(totals), [&](std::int64_t b) { totals[b] = total_of(b); });
  auto carry = scanner.start(static_cast<To>(init));
  for (std::int64_t b = 0; b < scan_blocks(size); ++b) {
    // NOLINTNEXTLINE(*-optional-access): value() checks
    scanner.absorb(carry, totals.empty() ? total_of(b) : std::move(totals[b]).value());
  }
  return scanner.value_of(std::move(carry));
}

/// The same from the identity of Sum, Product, Min, Max or Xor.
template <detail::Array In, detail::HasIdentity Op = Sum>
auto reduce(const In& in, const Op& op = {}, ThreadOptions options = {}) {
  return treadle::reduce(in, Op::template identity<detail::ValueOf<In>>(), op, options);
}

/// out[0] = in[0], and out[i] = op(in[i], in[i - 1]). The operation need not be associative.
template <detail::Array In, detail::Array Out, class Op = Difference>
void adjacent_difference(const In& in, Out&& out, const Op& op = {}, ThreadOptions options = {}) {
  using namespace detail;
  using To = ValueOf<Out>;
  check_output(reading(in), writing(out));
  const auto* const from = std::ranges::data(in);
  To* const to = std::ranges::data(out);
  const std::int64_t size = std::ranges::ssize(in);
  const auto at = [from](std::int64_t i) { return static_cast<To>(from[i]); };

  // In place, a block's last input may be gone when the next block wants it.
  std::vector<std::optional<To>> before;
  for (std::int64_t i = kScanBlock; i < size; i += kScanBlock) before.emplace_back(at(i - 1));
  const Team team = Team(options.threads).sized_for(size / 4);
  team.for_ranges(size, kScanBlock, [&, at, to](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = end - 1; i > begin; --i) to[i] = op(at(i), at(i - 1));
    to[begin] =
        begin == 0 ? at(0) : static_cast<To>(op(at(begin), before[begin / kScanBlock - 1].value()));
  });
}

}  // namespace treadle
