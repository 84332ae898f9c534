// Takes a rank's rows (see layout/portion.hpp) apart, and puts them together.
#pragma once

#include "layout/portion.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/spread/border.hpp"

namespace treadle::detail {

template <Scalar T>
struct OwnRows {
  Csr<T> csr;
  Portion portion;
};

inline std::int64_t own_columns(const Pattern& a, const Portion& portion) {
  return a.cols - std::ssize(portion.ghosts());
}

/// The entries in the columns from `begin` up to `end`, which keep their numbers.
template <Scalar T>
Csr<T> columns_between(const Rows<T>& a, std::int64_t begin, std::int64_t end, const Team& team);

/// The entries that need no message.
template <Scalar T>
Csr<T> own_block(const Rows<T>& a, const Portion& portion, const Team& team) {
  return columns_between(a, 0, own_columns(a, portion), team);
}

/// Each row of `a`, if it has so many, and then that of `b`, whose shape the result has.
/// `renumbered` are new numbers for the last columns of `a`.
template <Scalar T>
Csr<T> followed_by(const Rows<T>& a, const Rows<T>& b, std::span<const std::int32_t> renumbered,
                   const Team& team);

/// Collective. Sends the border of `cut` to the owners of its rows. `portion` has no ghosts yet.
template <Scalar T>
OwnRows<T> own_rows(Cut<T> cut, const Portion& portion, const Team& team);

/// Collective. The whole matrix on the first rank, numbered as the caller counts.
template <Scalar T>
Csr<T> gathered_rows(const Rows<T>& a, const Portion& portion, const Team& team);

/// How much of a ghost's row is fetched.
enum class GhostRows : std::uint8_t {
  mirrors,  ///< its diagonal, and the entries in this rank's own columns
  whole,    ///< all of it, which brings further ghosts, whose rows are empty
};

/// A rank's rows of a square matrix, and after them those of its ghosts, which makes it square
/// again. A whole matrix is borrowed.
template <Scalar T>
class Widened {
 public:
  /// Collective.
  Widened(const Rows<T>& a, const Portion& portion, GhostRows extent, const Team& team);

  const Rows<T>& all() const { return all_; }
  Rows<T> own() const { return first_rows(all_, own_rows_); }
  const Portion& portion() const { return held_.portion; }

 private:
  OwnRows<T> held_;
  Rows<T> all_;
  std::int64_t own_rows_;
};

}  // namespace treadle::detail
