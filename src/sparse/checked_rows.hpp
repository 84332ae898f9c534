#pragma once

#include "sparse/rows.hpp"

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

}  // namespace treadle::detail
