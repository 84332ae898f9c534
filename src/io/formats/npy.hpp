// NumPy's file for one array.
#pragma once

#include <concepts>
#include <span>

#include "io/formats/npy_header.hpp"
#include "io/reading.hpp"
#include "io/writing.hpp"

namespace treadle::detail {

/// Refuses an array whose elements, at so many bytes each, would not fit in memory.
void check_memory(const Stream& in, const NpyHeader& header, std::size_t bytes_each);

/// Reads every element, converted to T: a Scalar, or a 32- or 64-bit index.
template <class T>
void read_npy_elements(Stream& in, const NpyHeader& header, const Reading& reading,
                       std::span<T> into);

template <std::floating_point R>
EitherVector<R> read_npy_vector(Stream& in, const Reading& reading);

/// It borrows the values.
template <Scalar T>
Contents as_npy(std::span<const T> values);

}  // namespace treadle::detail
