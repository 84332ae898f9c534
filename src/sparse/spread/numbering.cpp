#include "sparse/spread/numbering.hpp"

#include <fmt/core.h>

#include <numeric>

#include <treadle/core/error.hpp>
#include <treadle/scan/sort.hpp>

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

void check_indexable(std::int64_t count) {
  if (count <= kMaxDimension) return;
  throw Error(fmt::format("a rank would work with {} entries of a vector, and can index {}", count,
                          kMaxDimension));
}

void number_distinct(Buffer<std::int64_t>& indices, std::span<std::int32_t> places,
                     const Team& team) {
  Buffer<std::int64_t> origins(indices.size());
  std::iota(origins.begin(), origins.end(), 0);
  radix_sort(indices, origins, {.threads = team.size()});
  std::int64_t distinct = 0;
  for (std::int64_t k = 0; k < indices.size(); ++k) {
    if (k == 0 || indices[k] != indices[distinct - 1]) indices[distinct++] = indices[k];
    places[origins[k]] = static_cast<std::int32_t>(distinct - 1);
  }
  check_indexable(distinct);
  indices = copy_of<std::int64_t, std::int64_t>(std::span(indices).first(distinct), team);
}

}  // namespace treadle::detail
