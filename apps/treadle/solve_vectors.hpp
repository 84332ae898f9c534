// The vectors that `solve` is given, or makes up.
#pragma once

#include "comm/index_map.hpp"
#include "files.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::cli {

struct SolveVectors {
  std::optional<detail::AnyColumns> b;
  std::optional<detail::AnyColumns> x0;
  std::vector<std::optional<detail::AnyVector>> near_null;
  std::string b_source;

  std::int64_t columns() const { return b ? b->count : 1; }
  bool has_complex() const;
  void describe(Summary& summary) const;

  /// One after another.
  template <Scalar T>
  std::vector<T> take_near_null(int threads);
};

/// Reads them. `own_b` is that of the matrix's file.
SolveVectors solve_vectors(std::optional<detail::AnyColumns> own_b, std::int64_t rows,
                           std::int64_t cols, const Arguments& arguments);

/// The default b, for this rank's rows. It is collective.
template <Scalar T>
std::vector<T> times_ones(const detail::Rows<T>& a, const detail::Portion& portion,
                          const detail::Team& team);

}  // namespace treadle::cli
