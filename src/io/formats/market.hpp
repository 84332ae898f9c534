// Matrix Market: Boisvert, Pozo and Remington, NISTIR 5935.
#pragma once

#include <concepts>
#include <span>
#include <string_view>

#include "io/formats/market_header.hpp"
#include "io/recognise.hpp"
#include "io/writing.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

bool looks_like_market(std::string_view head);

template <std::floating_point R>
AnyFile<R> read_market(Stream& in, Sought sought, const Reading& reading);

/// The coordinates on the remaining lines as they stand, up to `header.entries` of them.
template <Scalar T>
Triplets<T> read_market_entries(Lines& lines, const MarketHeader& header, const Reading& reading);

/// Coordinates in row order, one triangle where that loses nothing. It borrows the arrays.
template <Scalar T>
Contents as_market(const Rows<T>& a, int digits, const Team& team);

/// An array with `count` columns, which lie one after another. It borrows the values.
template <Scalar T>
Contents as_market(std::span<const T> values, std::int64_t count, int digits);

}  // namespace treadle::detail
