#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "comm/index_map.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

/// A sparse matrix on any number of ranks. One process is the case with one part and no ghosts.
///
/// `local` is this rank's entries, in the local numbering of both maps. So each row lists its part
/// of the diagonal block and then that of the off-diagonal block, a(i, i) is still the diagonal,
/// and code that looks at one row at a time never learns of the ranks.
///
/// Entries in ghost rows are terms of other ranks' rows, as in a layout by columns. Solvers take a
/// matrix without them (see `assembled`).
///
/// Copies are cheap, and share or borrow the entries.
template <Scalar T>
struct DistCsr {
  /// Borrows the entries.
  explicit DistCsr(const Rows<T>& whole)
      : DistCsr(whole, IndexMap(whole.rows), IndexMap(whole.cols)) {}
  DistCsr(const Rows<T>& entries, IndexMap rows, IndexMap columns)
      : local(entries), row_map(std::move(rows)), column_map(std::move(columns)) {}

  /// Owns them.
  explicit DistCsr(Csr<T> whole) : DistCsr(rows_of(whole)) { hold(std::move(whole)); }
  DistCsr(Csr<T> entries, IndexMap rows, IndexMap columns)
      : DistCsr(rows_of(entries), std::move(rows), std::move(columns)) {
    hold(std::move(entries));
  }

  const Communicator& comm() const { return row_map.comm(); }
  bool is_whole() const { return row_map.is_whole(); }
  /// Collective. Of all ranks.
  std::int64_t nonzeros() const { return comm().total(local.nonzeros()); }
  bool is_square() const { return row_map.global_size() == column_map.global_size(); }

  /// The same matrix, with a copy of the entries if they are borrowed.
  DistCsr owning(const Team& team) const {
    return storage_ ? *this : DistCsr(copy_of(local, team), row_map, column_map);
  }

  /// Without the ghost rows.
  DistCsr own_rows() const {
    DistCsr own = *this;
    own.local.rows = row_map.owned();
    own.row_map = row_map.without_ghosts();
    return own;
  }

  Rows<T> local;
  IndexMap row_map;     ///< of y
  IndexMap column_map;  ///< of x

 private:
  void hold(Csr<T> entries) {
    storage_ = std::make_shared<const Csr<T>>(std::move(entries));
    local = rows_of(*storage_);
  }

  std::shared_ptr<const Csr<T>> storage_;
};

/// Where a row's entries in ghost columns begin. They end the row and are few, so the search goes
/// backwards.
inline std::int64_t first_ghost_entry(const Pattern& a, std::int64_t row, std::int64_t owned) {
  std::int64_t k = a.offsets[row + 1];
  while (k > a.offsets[row] && a.columns[k - 1] >= owned) --k;
  return k;
}

}  // namespace treadle::detail
