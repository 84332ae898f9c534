// What the public factorisations refuse. Each throws an Error that names the cause.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "direct/symmetry.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// That it is square and finite. `needing` is the name of the factorisation.
template <Scalar T>
void check_factorable(const Rows<T>& a, std::string_view needing, const Team& team);

/// Whether it is Hermitian, or else symmetric, to within the rounding of its assembly. Throws
/// unless that is at least the `needed` symmetry.
template <Scalar T>
Symmetry checked_symmetry(const Rows<T>& a, Symmetry needed, std::string_view needing,
                          const Team& team);

/// That it holds so many vectors of so many rows, and is finite if it is to be read.
template <Scalar T>
void check_block(std::string_view name, std::span<const T> block, std::int64_t vectors,
                 std::int64_t rows, bool is_read);

/// The same for b and x, which may be one array.
template <Scalar T>
void check_columns(std::span<const T> b, std::span<const T> x, std::int64_t vectors,
                   std::int64_t rows);

template <Scalar T>
void check_in_range(std::span<const T> x);

/// Completes "the matrix is".
std::string singular_in_words(std::int64_t row);

void check_memory_limit(std::optional<std::int64_t> max_memory);

}  // namespace treadle::detail
