// The layout and the exchange that a command runs with.
#pragma once

#include <span>

#include "arguments.hpp"
#include "comm/communicator.hpp"
#include "sparse/csr/assemble.hpp"
#include "summary.hpp"

namespace treadle::cli {

/// Collective. Replaces `--layout auto` by the best way for so many ranks, of those with a named
/// exchange. For that, the first rank must have all the entries.
template <Scalar T>
Layout settle_layout(const detail::Ranks& ranks, const detail::Triplets<T>& entries,
                     Arguments& arguments);

/// `entries` are those of each rank.
void add_layout(std::span<const std::int64_t> entries, const Arguments& arguments,
                Summary& summary);

}  // namespace treadle::cli
