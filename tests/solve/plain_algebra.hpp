// Plain twins of the sparse products.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "solve/systems.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::test {

/// By rows.
template <Scalar T>
using DenseRows = std::vector<std::vector<T>>;

template <Scalar T>
DenseRows<T> dense_rows(const detail::Rows<T>& a) {
  DenseRows<T> dense(a.rows, std::vector<T>(a.cols));
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) dense[i][a.columns[k]] = a.values[k];
  }
  return dense;
}

/// The largest entry of coarse - P' A P, with the product summed term by term.
template <Scalar T>
double galerkin_error(const detail::Rows<T>& coarse, const detail::Rows<T>& a,
                      const detail::Rows<T>& p) {
  DenseRows<T> error = dense_rows(coarse);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      for (auto left = p.offsets[i]; left < p.offsets[i + 1]; ++left) {
        for (auto right = p.offsets[a.columns[k]]; right < p.offsets[a.columns[k] + 1]; ++right) {
          error[p.columns[left]][p.columns[right]] -=
              detail::conjugate(p.values[left]) * a.values[k] * p.values[right];
        }
      }
    }
  }
  double largest = 0;
  for (const auto& row : error)
    largest = std::max(largest, largest_difference(row, std::vector<T>(row.size())));
  return largest;
}

}  // namespace treadle::test
