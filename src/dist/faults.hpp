// Faults in the values of a matrix or a vector. Each is an Error that names the first such entry.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "dist/dist_csr.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::detail {

/// Collective. Throws if there is a `fault`. `needing` is the name of a method, and `map` is that
/// of the columns.
template <Scalar T>
void refuse_asymmetry(const StackedRows<T>& a, const IndexMap& map,
                      const std::optional<Position>& fault, std::string_view needing);

/// Throws unless they are finite.
template <Scalar T>
void check_entries(const DistCsr<T>& matrix);

/// The same for a vector, or for the segment of one that a map describes.
template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector,
                  const IndexMap& map = IndexMap());

}  // namespace treadle::detail
