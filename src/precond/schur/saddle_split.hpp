// A matrix seen as a saddle point [K G; H C]. K has the rows whose diagonal has the commoner sign,
// wherever they stand, and C the constraints: the rows with a zero or the other sign.
#pragma once

#include "comm/index_map.hpp"
#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

template <Scalar T>
class SaddleSplit {
 public:
  /// Collective. Here and below, `a` is this rank's rows, with the columns of `map`.
  SaddleSplit(const Rows<T>& a, const IndexMap& map, int sign, const Team& team);

  /// Whether another matrix splits in the same way.
  bool holds_for(const Rows<T>& a, int sign, const Team& team) const;

  bool has_diagonal_leading_block(const Rows<T>& a, const Team& team) const;
  Csr<T> leading_block(const Rows<T>& a, const Team& team) const;

  /// C - H diag(K)^-1 G, given the inverse of the diagonal of A. Throws Declined if that
  /// might have more than `most_entries`, as a dense row or column makes it. Here `a` and the
  /// diagonal also have the rows of the ghosts.
  Csr<T> approximate_complement(const Rows<T>& a, const T* inverse_diagonal, double most_entries,
                                const Team& team) const;

  /// The same into the pattern of an earlier `s`. False, with its values spoilt, if that differs.
  bool refill_complement(const Rows<T>& a, const T* inverse_diagonal, Csr<T>& s,
                         const Team& team) const;

  Buffer<std::int32_t> unknowns;  ///< the rows of A that K has
  Buffer<std::int32_t> constraints;
  IndexMap leading_map;  ///< of the columns of K
  IndexMap complement_map;

 private:
  template <class Add>
  void for_terms(const Rows<T>& a, const T* inverse_diagonal, std::int64_t row,
                 const Add& add) const;

  Buffer<std::int32_t> places_;  // of each column in K, or the bitwise complement of its place in C
};

}  // namespace treadle::detail
