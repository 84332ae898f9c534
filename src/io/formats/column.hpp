// Plain text with one value a line. Complex values are spelled as NumPy spells them, 1.5-2j,
// because two numbers on a line could as well be an index and a value.
#pragma once

#include <concepts>
#include <span>

#include "io/reading.hpp"
#include "io/writing.hpp"

namespace treadle::detail {

template <std::floating_point R>
EitherVector<R> read_column(Stream& in, const Reading& reading);

/// It borrows the values.
template <Scalar T>
Contents as_column(std::span<const T> values, int digits);

}  // namespace treadle::detail
