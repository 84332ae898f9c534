#include "cuda/formats/sell_layout.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <vector>

#include "core/scalar.hpp"
#include "cuda/tuning.hpp"

namespace treadle::detail::gpu {
namespace {

using RowOrder = std::array<std::uint8_t, kWindowRows>;

/// The rows of a window. Those beyond the matrix are empty.
struct Window {
  Window(const Pattern& matrix, std::int64_t number) : a(matrix), first_row(number * kWindowRows) {}

  std::int64_t first_entry(int row) const { return a.offsets[std::min(first_row + row, a.rows)]; }
  std::int64_t length(int row) const { return first_entry(row + 1) - first_entry(row); }
  std::int64_t entries() const { return first_entry(kWindowRows) - first_entry(0); }

  bool has_runs(int row, int run) const {
    if (length(row) % run != 0) return false;
    for (std::int64_t k = first_entry(row); k < first_entry(row + 1); k += run) {
      if (a.columns[k + run - 1] != a.columns[k] + run - 1) return false;
    }
    return true;
  }

  static RowOrder natural_order() {
    RowOrder order;
    std::iota(order.begin(), order.end(), std::uint8_t{0});
    return order;
  }

  RowOrder longest_first() const {
    RowOrder order = natural_order();
    std::ranges::stable_sort(order, std::greater(), [&](int row) { return length(row); });
    return order;
  }

  const Pattern& a;
  std::int64_t first_row;
};

/// A SliceLayout of one window, whose slices count from the start of these arrays.
template <DeviceScalar T>
struct WindowArrays {
  RowOrder rows;
  std::vector<Slice> slices;
  std::vector<Diagonal<T>> diagonals;
  std::vector<std::uint16_t> near_columns;
  std::vector<std::int32_t> far_columns;
  std::vector<T> values;
};

template <DeviceScalar T>
struct SliceDiagonal {
  Diagonal<T> head;
  bool is_constant = true;
  std::array<T, kWarp> values{};
};

/// The diagonals of the slice that starts at row `top` of the window, unless they are too many.
template <DeviceScalar T>
std::optional<std::vector<SliceDiagonal<T>>> diagonals_of(const Window& window, const T* values,
                                                          int top) {
  std::int64_t longest = 0;
  for (int lane = 0; lane < kWarp; ++lane) longest = std::max(longest, window.length(top + lane));
  std::vector<SliceDiagonal<T>> found;
  for (int lane = 0; lane < kWarp; ++lane) {
    auto at = found.begin();
    for (auto k = window.first_entry(top + lane); k < window.first_entry(top + lane + 1); ++k) {
      const auto offset =
          static_cast<std::int32_t>(window.a.columns[k] - (window.first_row + top + lane));
      while (at != found.end() && at->head.offset < offset) ++at;
      if (at == found.end() || at->head.offset != offset)
        at = found.insert(at, SliceDiagonal<T>{.head = {offset, 0, values[k]}});
      at->head.lanes |= 1U << lane;
      at->is_constant = at->is_constant && same_bits(at->head.value, values[k]);
      at->values[lane] = values[k];
    }
    if (std::ssize(found) > tuning::kGpuMaxDiagonalsPerEntry * longest) return std::nullopt;
  }
  return found;
}

/// The window as DIA slices, unless that takes more bytes than SELL with 16-bit columns.
template <DeviceScalar T>
std::optional<WindowArrays<T>> by_diagonals(const Window& window, const T* values) {
  WindowArrays<T> out{Window::natural_order()};
  for (int top = 0; top < kWindowRows; top += kWarp) {
    const auto found = diagonals_of(window, values, top);
    if (!found) return std::nullopt;
    Slice slice{.first_index = std::ssize(out.diagonals),
                .first_value = std::ssize(out.values),
                .kind = Slice::Kind::diagonals};
    for (const SliceDiagonal<T>& diagonal : *found) {
      if (!diagonal.is_constant) continue;
      out.diagonals.push_back(diagonal.head);
      ++slice.constants;
    }
    for (const SliceDiagonal<T>& diagonal : *found) {
      if (diagonal.is_constant) continue;
      out.diagonals.push_back(diagonal.head);
      out.values.insert(out.values.end(), diagonal.values.begin(), diagonal.values.end());
      ++slice.width;
    }
    out.slices.push_back(slice);
  }
  const std::size_t bytes =
      out.diagonals.size() * sizeof(Diagonal<T>) + out.values.size() * sizeof(T);
  if (bytes > window.entries() * (sizeof(std::uint16_t) + sizeof(T))) return std::nullopt;
  return out;
}

/// Appends `item(k)` for the first entry k of each run in these rows, side by side. The first row
/// is the longest.
template <class Item, class ItemOf>
void interleave(const Window& window, std::span<const std::uint8_t> rows, int run,
                std::vector<Item>& out, Item padding, const ItemOf& item) {
  const std::int64_t start = std::ssize(out);
  out.resize(start + window.length(rows.front()) / run * kWarp, padding);
  for (int lane = 0; lane < kWarp; ++lane) {
    const std::int64_t first = window.first_entry(rows[lane]);
    for (std::int64_t k = 0, runs = window.length(rows[lane]) / run; k < runs; ++k) {
      out[start + k * kWarp + lane] = static_cast<Item>(item(first + k * run));
    }
  }
}

/// The length, 3, 2 or 1, of the runs of consecutive columns that all these rows consist of.
std::uint8_t run_of(const Window& window, std::span<const std::uint8_t> rows) {
  for (const std::uint8_t run : {3, 2}) {
    if (std::ranges::all_of(rows, [&](int row) { return window.has_runs(row, run); })) return run;
  }
  return 1;
}

template <DeviceScalar T>
WindowArrays<T> by_sorted_rows(const Window& window, const T* values) {
  const std::int32_t* const columns = window.a.columns;
  WindowArrays<T> out{window.longest_first()};
  for (int top = 0; top < kWindowRows; top += kWarp) {
    const auto rows = std::span(out.rows).subspan(top, kWarp);
    Slice slice{.first_value = std::ssize(out.values),
                .width = static_cast<std::int32_t>(window.length(rows.front())),
                .base = INT32_MAX,
                .run = run_of(window, rows)};
    std::int32_t highest = 0;
    for (const int row : rows) {
      if (window.length(row) == 0) break;
      slice.base = std::min(slice.base, columns[window.first_entry(row)]);
      highest = std::max(highest, columns[window.first_entry(row + 1) - 1]);
    }
    if (highest - slice.base < kNoNearColumn) {
      slice.kind = Slice::Kind::near;
      slice.first_index = std::ssize(out.near_columns);
      interleave(window, rows, slice.run, out.near_columns, kNoNearColumn,
                 [&](std::int64_t k) { return columns[k] - slice.base; });
    } else {
      slice.kind = Slice::Kind::far;
      slice.first_index = std::ssize(out.far_columns);
      interleave(window, rows, slice.run, out.far_columns, kNoColumn,
                 [&](std::int64_t k) { return columns[k]; });
    }
    interleave(window, rows, 1, out.values, T{}, [&](std::int64_t k) { return values[k]; });
    out.slices.push_back(slice);
  }
  return out;
}

/// Concatenates one array of all windows in `whole`, and returns each window's offset.
template <DeviceScalar T, class Part, class Item>
std::vector<std::int64_t> concatenate(const std::vector<WindowArrays<T>>& windows,
                                      Part WindowArrays<T>::* part, Buffer<Item>& whole,
                                      const Team& team) {
  std::vector<std::int64_t> starts(windows.size() + 1);
  std::ranges::transform(windows, starts.begin(),
                         [&](const auto& w) { return std::ssize(w.*part); });
  whole = Buffer<Item>(counts_to_offsets(starts, team));
  team.for_each(std::ssize(windows), [&](std::int64_t w) {
    std::ranges::copy(windows[w].*part, whole.data() + starts[w]);
  });
  return starts;
}

}  // namespace

template <DeviceScalar T>
SellLayout<T> lay_out_sell(const Rows<T>& a, const Team& any_team) {
  using Arrays = WindowArrays<T>;
  const Team team = team_for(a, any_team);
  std::vector<Arrays> windows(ceil_div(a.rows, kWindowRows));
  SellLayout<T> layout;
  layout.entries_by_diagonal = team.sum(std::ssize(windows), [&](std::int64_t w) {
    const Window window(a, w);
    std::optional<Arrays> diagonal = by_diagonals(window, a.values);
    windows[w] = diagonal ? std::move(*diagonal) : by_sorted_rows(window, a.values);
    return diagonal ? window.entries() : 0;
  });

  concatenate(windows, &Arrays::slices, layout.slices, team);
  concatenate(windows, &Arrays::rows, layout.rows, team);
  const auto value_starts = concatenate(windows, &Arrays::values, layout.values, team);
  const std::array index_starts{
      // by kind
      concatenate(windows, &Arrays::diagonals, layout.diagonals, team),
      concatenate(windows, &Arrays::near_columns, layout.near_columns, team),
      concatenate(windows, &Arrays::far_columns, layout.far_columns, team)};
  for (std::int64_t s = 0; s < layout.slices.size(); ++s) {
    Slice& slice = layout.slices[s];
    slice.first_index += index_starts[static_cast<int>(slice.kind)][s / kWindowSlices];
    slice.first_value += value_starts[s / kWindowSlices];
  }
  return layout;
}

SellSize sell_size(const Pattern& a, const Team& team) {
  return team_for(a, team).sum(ceil_div(a.rows, kWindowRows), [&](std::int64_t w) {
    const Window window(a, w);
    const RowOrder order = window.longest_first();
    SellSize size{.longest_row = window.length(order.front())};
    for (int top = 0; top < kWindowRows; top += kWarp)
      size.slots += kWarp * window.length(order[top]);
    return size;
  });
}

#define TREADLE_INSTANTIATE(T) template SellLayout<T> lay_out_sell(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
