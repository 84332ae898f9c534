#pragma once

#include <treadle/treadle.h>

#include <treadle/core/buffer.hpp>

#include "sparse/csr/foreign.hpp"

namespace treadle::detail {

/// Throws an Error if `pointer` is null though it should lead to `count` elements.
void check_present(const char* name, const void* pointer, std::int64_t count = 1);

/// What a treadle_sparse describes, counted from 0.
class DescribedMatrix {
 public:
  explicit DescribedMatrix(const treadle_sparse* a);
  DescribedMatrix(const DescribedMatrix&) = delete;
  DescribedMatrix& operator=(const DescribedMatrix&) = delete;

  const ForeignMatrix* operator->() const { return &matrix_; }

 private:
  Buffer<std::int64_t> shifted_major_;
  Buffer<std::int64_t> shifted_minor_;
  ForeignMatrix matrix_;
};

}  // namespace treadle::detail
