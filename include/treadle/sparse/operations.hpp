// What can be had from a Csr without analysing it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <treadle/core/enumerations.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

/// Complex values are not conjugated.
template <Scalar T>
Csr<T> transpose(const Csr<T>& a, ThreadOptions options = {});

enum class SymmetryTest : std::uint8_t {
  symmetric,              ///< a(i, j) equals a(j, i)
  hermitian,              ///< it equals the conjugate of that
  hermitian_to_rounding,  ///< the same, but for a few roundings of sqrt|a(i, i) a(j, j)|
};

std::string_view name(SymmetryTest test);

/// An absent entry counts as zero. A matrix that is not square passes no test.
template <Scalar T>
bool has_symmetry(const Csr<T>& a, SymmetryTest test, ThreadOptions options = {});

/// A times a vector of ones, each row added from left to right.
template <Scalar T>
std::vector<T> row_sums(const Csr<T>& a, ThreadOptions options = {});

/// Whether every row sums to zero but for rounding, as those of a graph Laplacian do.
template <Scalar T>
bool rows_sum_to_zero(const Csr<T>& a, ThreadOptions options = {});

}  // namespace treadle
