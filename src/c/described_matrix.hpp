#pragma once

#include <treadle/treadle.h>

#include <treadle/core/buffer.hpp>

#include "sparse/csr/foreign.hpp"

namespace treadle::c {

/// What a treadle_sparse describes, counted from 0.
class DescribedMatrix {
 public:
  /// Throws an Error for a description that is null, or whose members are out of range.
  explicit DescribedMatrix(const treadle_sparse* a);
  DescribedMatrix(const DescribedMatrix&) = delete;
  DescribedMatrix& operator=(const DescribedMatrix&) = delete;

  const detail::ForeignMatrix* operator->() const { return &matrix_; }

 private:
  Buffer<std::int64_t> shifted_major_;
  Buffer<std::int64_t> shifted_minor_;
  detail::ForeignMatrix matrix_;
};

}  // namespace treadle::c
