// Builds a matrix row by row on threads, where no row's length is known before it is computed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

/// The entries of some consecutive rows.
template <Scalar T>
class RowWriter {
 public:
  explicit RowWriter(std::int64_t capacity = 0) : columns_(capacity), values_(capacity) {}

  /// The columns of a row must rise.
  void add(std::int64_t column, T value) {
    if (size_ == values_.size()) [[unlikely]]
      grow();
    columns_[size_] = static_cast<std::int32_t>(column);
    values_[size_++] = value;
  }

  /// The same without a branch, where no processor could guess it.
  void add_if(bool wanted, std::int64_t column, T value) {
    add(column, value);
    size_ -= wanted ? 0 : 1;
  }

  std::int64_t size() const { return size_; }

  void copy_to(std::int32_t* columns, T* values) const {
    std::copy_n(columns_.data(), size_, columns);
    std::copy_n(values_.data(), size_, values);
  }

 private:
  [[gnu::noinline]] void grow() {
    RowWriter larger(2 * size_ + 1);
    copy_to(larger.columns_.data(), larger.values_.data());
    larger.size_ = size_;
    *this = std::move(larger);
  }

  Buffer<std::int32_t> columns_;
  Buffer<T> values_;
  std::int64_t size_ = 0;
};

struct RowsToBuild {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t expected_entries;  ///< a guess, best on the high side
};

/// Each thread calls `make_writer()` once, and what that returns for each of its rows, as
/// `write(row, RowWriter&)`. So a writer can own scratch space.
template <Scalar T, class MakeWriter>
Csr<T> build_rows(const RowsToBuild& shape, const Team& whole_team, const MakeWriter& make_writer) {
  constexpr std::int64_t kCyclesPerEntry = 10;
  // Rows do not depend on each other, so here the cut may follow the thread count.
  const Team team =
      whole_team.one_a_processor().sized_for(kCyclesPerEntry * shape.expected_entries);
  const auto first_row = [&](std::int64_t part) { return shape.rows * part / team.size(); };

  CsrArrays<T> out{.cols = shape.cols, .offsets = Buffer<std::int64_t>(shape.rows + 1)};
  std::vector<RowWriter<T>> parts(team.size());
  team.for_each(team.size(), [&](std::int64_t part) {
    RowWriter<T> entries(shape.expected_entries / team.size());
    auto write = make_writer();
    for (auto row = first_row(part), end = first_row(part + 1); row < end; ++row) {
      const std::int64_t before = entries.size();
      write(row, entries);
      out.offsets[row] = entries.size() - before;
    }
    parts[part] = std::move(entries);
  });

  out.columns = Buffer<std::int32_t>(counts_to_offsets(out.offsets, team));
  out.values = Buffer<T>(out.columns.size());
  team.for_each(team.size(), [&](std::int64_t part) {
    const std::int64_t start = out.offsets[first_row(part)];
    parts[part].copy_to(out.columns.data() + start, out.values.data() + start);
  });
  return CsrAccess::adopt(std::move(out));
}

/// The entries of `a` for which `keep(row, column)` holds.
template <Scalar T, class Keep>
Csr<T> entries_where(const Rows<T>& a, const Team& team, const Keep& keep) {
  return build_rows<T>({a.rows, a.cols, a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<T>& out) {
      for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        if (keep(i, a.columns[k])) out.add(a.columns[k], a.values[k]);
      }
    };
  });
}

}  // namespace treadle::detail
