#pragma once

#include <string_view>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// A caller's arrays as valid Rows. Throws an Error that names the first fault, and copies only
/// the arrays that have another index width or need sorting.
template <Scalar T>
class CheckedRows {
 public:
  CheckedRows(const CsrView<T>& view, const Team& team);
  CheckedRows(const CheckedRows&) = delete;
  CheckedRows& operator=(const CheckedRows&) = delete;

  const Rows<T>& rows() const { return rows_; }

 private:
  Buffer<std::int64_t> widened_offsets_;
  Buffer<std::int32_t> narrowed_columns_;
  Csr<T> sorted_;
  Rows<T> rows_{};
};

struct LineShape {
  std::string_view line_name;  ///< "row" or "column"
  std::string_view index_name;
  std::int64_t lines;
  std::int64_t length;  ///< may exceed 32 bits
};

/// The same checks of compressed rows or columns that are part of a larger matrix.
void check_lines(const Indices& offsets, const Indices& indices, std::int64_t entries,
                 const LineShape& shape, const Team& team);

}  // namespace treadle::detail
