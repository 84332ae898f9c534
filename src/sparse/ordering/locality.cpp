#include "sparse/ordering/locality.hpp"

#include <algorithm>
#include <vector>

#include "sparse/csr/assemble.hpp"
#include "sparse/csr/places.hpp"
#include "sparse/formats/candidate.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

/// A row that the order will come to shortly. Its offset was asked for earlier still.
void prefetch_columns(const Pattern& a, std::int64_t soon, std::int64_t later) {
  prefetch(a.offsets + later, 0);
  prefetch(a.columns + a.offsets[soon], 0);
  prefetch(a.columns + a.offsets[soon], kCacheLine);
}

constexpr std::int64_t kRowsAhead = 8;

}  // namespace

bool is_scattered(const Pattern& a) {
  if (a.rows < tuning::kLeastScatteredRows) return false;
  constexpr std::int32_t kPerLine = kCacheLine / sizeof(float);
  std::int64_t used = 0;
  std::int64_t fetched = 0;
  for (std::int64_t s = 0; s < tuning::kLocalitySamples; ++s) {
    const std::int64_t first = a.nonzeros() * (2 * s + 1) / (2 * tuning::kLocalitySamples);
    const std::int64_t end = std::min(a.nonzeros(), first + tuning::kLocalitySampleEntries);
    std::vector<std::int32_t> read(a.columns + first, a.columns + end);
    std::ranges::sort(read);
    for (std::size_t k = 1; k < read.size(); ++k) {
      used += read[k] != read[k - 1] ? 1 : 0;
      fetched += read[k] / kPerLine != read[k - 1] / kPerLine ? kPerLine : 0;
    }
  }
  return static_cast<double>(used) < tuning::kLeastLineUse * static_cast<double>(fetched);
}

Buffer<std::int32_t> breadth_first_order(const Pattern& a, const NodeLayout& layout) {
  Buffer<std::int32_t> queue(layout.nodes + 1);
  Buffer<bool> is_reached(layout.nodes, false);
  std::int64_t end = 0;
  const auto reach = [&](std::int32_t node) {
    queue[end] = node;
    end += std::exchange(is_reached[node], true) ? 0 : 1;
  };
  const auto row_at = [&](std::int64_t k) { return layout.row(queue[std::min(k, end - 1)], 0); };
  for (std::int32_t next = 0, start = 0; next < layout.nodes; ++next) {
    while (next == end) reach(start++);
    prefetch_columns(a, row_at(next + kRowsAhead), row_at(next + 2 * kRowsAhead));
    // A hub would bring in its neighbours from all over the mesh.
    if (a.length(row_at(next)) >= tuning::kHubLength) continue;
    for (const std::int32_t j : a.columns_of(row_at(next))) reach(layout.node_of(j));
  }
  Buffer<std::int32_t> order(a.rows);
  for (std::int64_t k = 0; k < layout.nodes; ++k) {
    for (int d = 0; d < layout.block; ++d)
      order[k * layout.block + d] = static_cast<std::int32_t>(layout.row(queue[k], d));
  }
  return order;
}

bool is_one_way(const Pattern& a) {
  const std::int64_t samples = std::min(tuning::kPairingSamples, a.rows);
  std::int64_t lead = 0;  // of the rows that have a lone entry
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::int64_t i = sample_at(s, samples, a.rows);
    const auto is_lone = [&](std::int32_t j) {
      return !std::ranges::binary_search(a.columns_of(j), i);
    };
    lead += std::ranges::count_if(a.columns_of(i), is_lone) > 1 ? 1 : -1;
  }
  return lead > 0;
}

Buffer<std::int32_t> downwind_order(const Pattern& a) {
  Buffer<std::int32_t> order(a.rows);
  Buffer<bool> is_reached(a.rows, false);
  std::vector<std::pair<std::int32_t, std::int64_t>> path;  // each row with its next entry
  const auto reach = [&](std::int32_t i) {
    if (!std::exchange(is_reached[i], true)) path.emplace_back(i, a.offsets[i]);
  };
  for (std::int32_t done = 0, start = 0; done < a.rows;) {
    while (path.empty()) reach(start++);
    auto& [i, next] = path.back();
    if (next < a.offsets[i + 1]) {
      reach(a.columns[next++]);
    } else {
      order[done++] = i;
      path.pop_back();
    }
  }
  return order;
}

template <Scalar T>
Csr<T> renumbered(const Rows<T>& a, std::span<const std::int32_t> order, const Team& team) {
  CsrArrays<T> out{a.cols, Buffer<std::int64_t>(a.rows + 1), Buffer<std::int32_t>(a.nonzeros()),
                   Buffer<T>(a.nonzeros())};
  Buffer<std::int32_t> numbers(a.rows);
  for_rows(a, team, [&](std::int64_t k, std::int64_t end) {
    for (; k < end; ++k) {
      numbers[order[k]] = static_cast<std::int32_t>(k);
      out.offsets[k] = a.length(order[k]);
    }
  });
  counts_to_offsets(out.offsets, team);
  for_rows(
      {a.rows, a.cols, out.offsets.data(), nullptr}, team, [&](std::int64_t k, std::int64_t end) {
        const auto row_at = [&](std::int64_t at) { return order[std::min(at, end - 1)]; };
        std::span<const std::int32_t>
            sorted;  // the rows of a node have one pattern, and so one sort
        Places places;
        for (; k < end; ++k) {
          const std::int64_t soon = row_at(k + kRowsAhead);
          prefetch_columns(a, soon, row_at(k + 2 * kRowsAhead));
          prefetch(a.values + a.offsets[soon], 0);
          prefetch(a.values + a.offsets[soon], kCacheLine);
          const auto columns = a.columns_of(order[k]);
          if (!std::ranges::equal(columns, std::exchange(sorted, columns)))
            places.find(std::ssize(columns), [&](std::int64_t j) { return numbers[columns[j]]; });
          const T* const values = a.values + a.offsets[order[k]];
          for (std::int64_t j = 0; j < std::ssize(columns); ++j) {
            out.columns[out.offsets[k] + places[j]] = places.key(j);
            out.values[out.offsets[k] + places[j]] = values[j];
          }
        }
      });
  return CsrAccess::adopt(std::move(out));
}

TREADLE_INSTANTIATE_FUNCTION(renumbered);

}  // namespace treadle::detail
