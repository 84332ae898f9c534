// Faults in the values of a matrix or a vector. Each is an Error that names the first such entry.
#pragma once

#include <span>
#include <string_view>

#include "layout/portion.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::detail {

/// Throws if there is a `fault`. `needing` is the name of a method. It is collective, and `a` has
/// the mirror images of this rank's rows.
template <Scalar T>
void refuse_asymmetry(const Rows<T>& a, const std::optional<Position>& fault,
                      std::string_view needing, const Portion& portion = {});

/// That they are finite.
template <Scalar T>
void check_entries(const Rows<T>& a, const Portion& portion = {});

/// `first` is the row at which a segment begins.
template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector, std::int64_t first = 0);

}  // namespace treadle::detail
