// What sets an edge list apart from coordinates.
#pragma once

#include <optional>
#include <string_view>

#include "io/reading.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {

/// Consumes an edge's attributes as NetworkX writes them, {'weight': 2.5, 'colour': 'red'}, and
/// gives the weight if there is one. Errors give the cause alone.
std::optional<std::string_view> weight_in_attributes(Words& words);

/// The adjacency matrix of the undirected graph whose edges `listed` holds in either direction or
/// in both. Both must then have one weight. `base` is for messages.
template <Scalar T>
Csr<T> undirected(const Csr<T>& listed, int base, const Stream& in, const Team& team);

}  // namespace treadle::detail
