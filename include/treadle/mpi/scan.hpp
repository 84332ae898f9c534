// Running totals across ranks, in rank order.
//
// The operation must be associative, and need not commute. The output may be the input itself.
// Elements travel as bytes, so they must be trivially copyable.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <treadle/core/enumerations.hpp>
#include <treadle/mpi/detail/on_ranks.hpp>
#include <treadle/scan/scan.hpp>

namespace treadle::mpi {

enum class ElementScanAlgorithm : std::uint8_t {
  automatic,  ///< the one that the latency and the bandwidth favour
  hypercube,  ///< log2(ranks) rounds, in each of which the whole vector travels
  tree,       ///< packets follow each other up a binary tree and down again
};

std::string_view name(ElementScanAlgorithm algorithm);
using treadle::operator<<;

/// The same on every rank.
struct ElementScanOptions {
  ElementScanAlgorithm algorithm = ElementScanAlgorithm::automatic;
  std::int64_t packets = 0;  ///< that the vector is cut into; 0: as the next two favour
  double latency = 2e-6;     ///< of a message, in seconds
  double bandwidth = 5e9;    ///< between two ranks, in bytes a second
};

}  // namespace treadle::mpi

namespace treadle::detail {

/// Runs `work` on every rank. If it throws on any, all throw the lowest one's Error.
void together(const MpiCommunicator& comm, const std::function<void()>& work);

/// An element-wise scan with the type left out.
struct ElementScan {
  const void* in;
  void* out;
  std::int64_t count;
  std::int64_t element_bytes;
  /// out[i] = left[i] op right[i], where `out` may be either of them.
  std::function<void(const void* left, const void* right, void* out, std::int64_t count)> combine;
  /// Throws if the caller's arrays do not suit.
  std::function<void()> check = [] {};
  /// Leaves each rank's own input out, and rank 0's output unset.
  bool is_exclusive = false;
};

void scan_elements(const MpiCommunicator& comm, const ElementScan& scan,
                   const mpi::ElementScanOptions& options);

bool is_first(const MpiCommunicator& comm);

template <class T, class Op>
ElementScan element_scan(std::span<const T> in, std::span<T> out, const Op& op) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64);
  return {in.data(),
          out.data(),
          std::ssize(in),
          sizeof(T),
          [&op](const void* left, const void* right, void* to, std::int64_t count) {
            for (std::int64_t i = 0; i < count; ++i) {
              static_cast<T*>(to)[i] =
                  op(static_cast<const T*>(left)[i], static_cast<const T*>(right)[i]);
            }
          },
          [=] { check_output(in, out); }};
}

/// The total of a rank's part, which is not empty. A product keeps an exponent of its own, since
/// it may lie far outside the range of To although no running product does.
template <class To, class From, class Op>
auto total_of_part(std::span<const From> in, const Op& op, ThreadOptions options) {
  using Scanner = LoopScanner<ScanKind::inclusive, From, To, Op>;
  if constexpr (Scanner::kScales) {
    const Scanner scanner{in.data(), nullptr, op};
    const std::int64_t size = std::ssize(in);
    std::vector<ScaledProduct<To>> totals(scan_blocks(size), To{1});
    team_for_scan<Scanner>(size, Team(options.threads))
        .for_each(std::ssize(totals),
                  [&](std::int64_t b) { totals[b] = scanner.total(scan_block(b, size)); });
    ScaledProduct<To> product(To{1});
    for (const auto& total : totals) product.multiply(total);
    return product;
  } else {
    return static_cast<To>(treadle::reduce(in.subspan(1), static_cast<To>(in[0]), op, options));
  }
}

/// Each rank totals its part, learns the total of those before it, and scans from there.
template <ScanKind kKind, class From, class To, class Op>
void scan_distributed(MPI_Comm callers, std::span<const From> in, std::span<To> out,
                      const std::optional<To>& init, const Op& op, ThreadOptions options) {
  using Scanner = LoopScanner<kKind, From, To, Op>;
  using Total = std::optional<typename Scanner::Total>;
  const auto join = [&](Total a, const Total& b) {
    if (!a || !b) return a ? a : b;
    if constexpr (Scanner::kScales) {
      a->multiply(*b);
      return a;
    } else {
      return Total(op(*a, *b));
    }
  };
  on_ranks(callers, [&](const MpiCommunicator& comm) {
    Total own;
    together(comm, [&] {
      check_output(in, out);
      if (!in.empty()) own = total_of_part<To>(in, op, options);
      if (is_first(comm)) own = join(Total(init), own);
    });
    Total before;
    ElementScan totals = element_scan<Total>({&own, 1}, {&before, 1}, join);
    totals.is_exclusive = true;
    scan_elements(comm, totals, {.algorithm = mpi::ElementScanAlgorithm::hypercube});
    together(comm, [&] {
      std::optional<To> start = is_first(comm) ? init : std::nullopt;
      if (!is_first(comm) && before) Scanner{nullptr, nullptr, op}.absorb(start, *before);
      scan<kKind>(in, out, start, op, {.threads = options.threads});
    });
  });
}

}  // namespace treadle::detail

namespace treadle::mpi {

/// `treadle::inclusive_scan` of an array of which each rank holds the next part, of any length.
template <detail::Array In, detail::Array Out, class Op = Sum>
void inclusive_scan(MPI_Comm ranks, const In& in, Out&& out, const Op& op = {},
                    ThreadOptions options = {}) {
  using namespace detail;
  scan_distributed<ScanKind::inclusive>(ranks, reading(in), writing(out),
                                        std::optional<ValueOf<Out>>(), recognised<ValueOf<Out>>(op),
                                        options);
}

/// The same for `treadle::exclusive_scan`. Rank 0's `init` is the one that counts.
template <detail::Array In, detail::Array Out, class Op = Sum>
void exclusive_scan(MPI_Comm ranks, const In& in, Out&& out, const detail::ValueOf<Out>& init,
                    const Op& op = {}, ThreadOptions options = {}) {
  using namespace detail;
  scan_distributed<ScanKind::exclusive>(ranks, reading(in), writing(out), std::optional(init),
                                        recognised<ValueOf<Out>>(op), options);
}

/// On rank r, out[i] = in[i] of rank 0 op ... op in[i] of rank r. All have the same length.
template <detail::Array In, detail::Array Out, class Op = Sum>
void inclusive_element_scan(MPI_Comm ranks, const In& in, Out&& out, const Op& op = {},
                            const ElementScanOptions& options = {}) {
  using namespace detail;
  on_ranks(ranks, [&](const MpiCommunicator& all) {
    scan_elements(all, element_scan(reading(in), writing(out), op), options);
  });
}

/// The same from `init`, which every rank gives, up to rank r - 1. On rank 0 that is `init` itself.
template <detail::Array In, detail::Array Out, class Op = Sum>
void exclusive_element_scan(MPI_Comm ranks, const In& in, Out&& out,
                            const detail::ValueOf<Out>& init, const Op& op = {},
                            const ElementScanOptions& options = {}) {
  using namespace detail;
  ElementScan scan = element_scan(reading(in), writing(out), op);
  scan.is_exclusive = true;
  on_ranks(ranks, [&](const MpiCommunicator& all) {
    scan_elements(all, scan, options);
    const bool starts = is_first(all);
    together(all, [&] {
      for (auto& value : out) value = starts ? init : static_cast<ValueOf<Out>>(op(init, value));
    });
  });
}

}  // namespace treadle::mpi
