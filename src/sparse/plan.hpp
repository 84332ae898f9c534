// Chooses the storage format for SpMV, by a cost model of each format's cycles and memory traffic.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/coded_values.hpp"

namespace treadle::detail {

template <Scalar T>
struct Plan {
  std::unique_ptr<Format<T>> format;  ///< null where the matrix should stay in CSR
  std::int64_t cycles = 0;            ///< of one product on one core, roughly
  double cached_cycles = 0;           ///< the same if the matrix stays in cache
  double streamed_cycles = 0;         ///< and if it does not
  bool symmetric = false;             ///< known to equal its transpose, entry for entry
  std::string name;
  std::string reason;
};

/// A candidate for every format but CSR that could hold `a`, which has entries. `codings` must
/// outlive them.
template <std::floating_point T>
std::vector<Candidate<T>> all_candidates(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                         const Team& team);

/// Depends on the matrix alone, never on the team or a timer.
template <Scalar T>
Plan<T> make_plan(const Rows<T>& a, std::int64_t expected_products, const Team& team);

/// Of one product in compressed rows, on one core.
template <Scalar T>
double csr_product_cycles(const Pattern& a);

}  // namespace treadle::detail
