// Where a caller's arrays are checked on their way in.
#include <treadle/sparse/csr.hpp>

#include <fmt/core.h>

#include <string_view>

#include <treadle/core/error.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/checked_rows.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle {
namespace detail {
namespace {

constexpr std::int64_t kCheckGrain = 1 << 16;

struct Axis {
  std::string_view name;
  std::int64_t size;

  Axis(std::string_view axis_name, std::int64_t axis_size, std::int64_t most = kMaxDimension)
      : name(axis_name), size(axis_size) {
    if (size < 0) throw Error(fmt::format("a matrix cannot have {} {}s", size, name));
    if (size > most) {
      throw Error(
          fmt::format("{} {}s exceed the 32-bit index limit of {}", size, name, kMaxDimension));
    }
  }
};

template <class Index>
void check_offsets(std::span<const Index> offsets, Axis axis, std::int64_t entries,
                   const Team& team) {
  if (std::ssize(offsets) != axis.size + 1) {
    throw Error(fmt::format("{} {}s need {} offsets, not {}", axis.size, axis.name, axis.size + 1,
                            offsets.size()));
  }
  if (offsets.front() != 0 || offsets.back() != entries) {
    throw Error(
        fmt::format("the {} offsets run from {} to {}, but must run from 0 to the number "
                    "of values, {}",
                    axis.name, offsets.front(), offsets.back(), entries));
  }
  team.sized_for(axis.size).for_ranges(
      axis.size, kCheckGrain, [&](std::int64_t i, std::int64_t end) {
        for (; i < end; ++i) {
          if (offsets[i] > offsets[i + 1]) {
            throw Error(fmt::format("the {} offsets fall from {} to {} at position {}", axis.name,
                                    offsets[i], offsets[i + 1], i + 1));
          }
        }
      });
}

template <class Index>
void check_indices(std::span<const Index> indices, Axis axis, std::int64_t entries,
                   const Team& team) {
  if (std::ssize(indices) != entries) {
    throw Error(
        fmt::format("there are {} {} indices for {} values", indices.size(), axis.name, entries));
  }
  team.sized_for(entries).for_ranges(
      entries, kCheckGrain, [&](std::int64_t begin, std::int64_t end) {
        const auto outside = [last = static_cast<Index>(std::min<std::int64_t>(
                                  axis.size - 1, std::numeric_limits<Index>::max()))](Index i) {
          return i < 0 || i > last;
        };
        const auto part = indices.subspan(begin, end - begin);
        // Counting has no early exit, so it runs on vector lanes.
        if (std::ranges::count_if(part, outside) == 0) return;
        const auto bad = std::ranges::find_if(part, outside);
        throw Error(fmt::format("entry {} has {} index {}, but there are {} {}s, counted from 0",
                                begin + (bad - part.begin()), axis.name, *bad, axis.size,
                                axis.name));
      });
}

void check_compressed(const Indices& offsets, const Indices& indices, Axis major, Axis minor,
                      std::int64_t entries, const Team& team) {
  std::visit([&](auto array) { check_offsets(array, major, entries, team); }, span_of(offsets));
  std::visit([&](auto array) { check_indices(array, minor, entries, team); },
             detail::span_of(indices));
}

template <class To>
Buffer<To> converted(const Indices& indices, const Team& team) {
  return std::visit([&](auto array) { return copy_of<To>(array, team); }, detail::span_of(indices));
}

/// The indices as an array of To, which is `spare` if they have to be converted.
template <class To>
const To* borrowed(const Indices& indices, Buffer<To>& spare, const Team& team) {
  if (const auto* same = std::get_if<std::span<const To>>(&span_of(indices))) return same->data();
  spare = converted<To>(indices, team);
  return spare.data();
}

template <Scalar T>
Csr<T> assemble_copy(const CsrView<T>& view, const Team& team) {
  return assemble(
      CsrArrays<T>{view.cols, converted<std::int64_t>(view.offsets, team),
                   converted<std::int32_t>(view.columns, team), copy_of<T>(view.values, team)},
      team);
}

template <Scalar T>
void check(const CsrView<T>& view, const Team& team) {
  check_compressed(view.offsets, view.columns, {"row", view.rows}, {"column", view.cols},
                   std::ssize(view.values), team);
}

}  // namespace

void check_lines(const Indices& offsets, const Indices& indices, std::int64_t entries,
                 const LineShape& shape, const Team& team) {
  check_compressed(offsets, indices, {shape.line_name, shape.lines},
                   {shape.index_name, shape.length, std::numeric_limits<std::int64_t>::max()},
                   entries, team);
}

template <Scalar T>
CheckedRows<T>::CheckedRows(const CsrView<T>& view, const Team& team) {
  check(view, team);
  rows_ = {{view.rows, view.cols, borrowed(view.offsets, widened_offsets_, team),
            borrowed(view.columns, narrowed_columns_, team)},
           view.values.data()};
  if (!is_sorted(rows_, team)) {
    sorted_ = assemble_copy(view, team);
    rows_ = rows_of(sorted_);
  }
}

}  // namespace detail

template <Scalar T>
Csr<T>::Csr(const CsrView<T>& view, ThreadOptions options) {
  const detail::Team team(options.threads);
  detail::check(view, team);
  *this = detail::assemble_copy(view, team);
}

template <Scalar T>
Csr<T> Csr<T>::from_csc(std::int64_t rows, std::int64_t cols, Indices offsets, Indices row_indices,
                        std::span<const T> values, ThreadOptions options) {
  const detail::Team team(options.threads);
  detail::check_compressed(offsets, row_indices, {"column", cols}, {"row", rows},
                           std::ssize(values), team);
  const detail::CheckedRows<T> by_column({cols, rows, offsets, row_indices, values}, team);
  return detail::transpose(by_column.rows(), team);
}

template <Scalar T>
Csr<T> Csr<T>::from_triplets(std::int64_t rows, std::int64_t cols, Indices row_indices,
                             Indices column_indices, std::span<const T> values,
                             ThreadOptions options) {
  const detail::Team team(options.threads);
  const auto checked_copy = [&](const Indices& indices, detail::Axis axis) {
    std::visit([&](auto array) { check_indices(array, axis, std::ssize(values), team); },
               detail::span_of(indices));
    return detail::converted<std::int32_t>(indices, team);
  };
  return assemble(
      Triplets<T>{rows, cols, checked_copy(row_indices, {"row", rows}),
                  checked_copy(column_indices, {"column", cols}), detail::copy_of<T>(values, team)},
      team);
}

TREADLE_INSTANTIATE_CLASS(Csr);
TREADLE_INSTANTIATE_CLASS(detail::CheckedRows);

}  // namespace treadle
