// How the entries of one cluster are numbered, paired and ordered.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <treadle/core/buffer.hpp>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

inline constexpr std::int64_t kMaxClusterColumns = UINT16_MAX;
inline constexpr int kClusterSliceRows = 4;

/// What makes a pair. Only complex matrices have a choice.
enum class Pairing : std::uint8_t { symmetric, hermitian };

template <Scalar T>
T mirror_image(T value, Pairing pairing) {
  return pairing == Pairing::hermitian ? conjugate(value) : value;
}

/// Rows with the same number of pairs, or of single entries, so that trip counts are predictable.
/// They are stored as SELL slices, and those that do not fill one as in CSR.
struct ClusterGroup {
  std::uint16_t length;
  std::uint16_t rows;
  bool of_pairs;
};

/// The groups consume `rows`, and the stored entries, in order.
struct ClusterPattern {
  std::int64_t own_rows = 0;
  /// The matrix's number for each local one: the cluster's rows, and then its halo.
  std::vector<std::int32_t> globals;
  std::vector<ClusterGroup> groups;
  std::vector<std::uint16_t> rows;
  std::int64_t pairs = 0;
  std::int64_t singles = 0;

  std::span<const std::int32_t> own() const { return std::span(globals).first(own_rows); }
  std::int64_t stored() const { return pairs + singles; }
  std::int64_t bytes(std::int64_t value_bytes) const;

  /// Calls `visit(group, local row, first, stride)` with the places of each row's entries.
  template <class Visit>
  void for_rows(const Visit& visit) const {
    const std::uint16_t* row = rows.data();
    std::int64_t first = 0;
    for (const ClusterGroup group : groups) {
      for (int left = group.rows; left > 0;) {
        const int height = left < kClusterSliceRows ? 1 : kClusterSliceRows;
        for (int lane = 0; lane < height; ++lane) visit(group, *row++, first + lane, height);
        first += height * group.length;
        left -= height;
      }
    }
  }
};

template <Scalar T>
class ClusterLayout {
 public:
  /// For rows in rising order. It borrows the matrix.
  ClusterLayout(const Rows<T>& a, std::span<const std::int32_t> rows, Pairing pairing);

  /// Whether the cluster can number all the columns that its rows read. If not, it is of no use.
  bool fits() const { return std::ssize(pattern_.globals) <= kMaxClusterColumns; }

  const ClusterPattern& pattern() const { return pattern_; }

  void store(std::uint16_t* columns, T* values) const;

 private:
  enum class Role : std::uint8_t { single, pair, mirror };

  struct LocalRow {
    std::int64_t first_entry;  // in the matrix
    std::int32_t start;        // in this layout's arrays
    std::uint16_t length;
    std::uint16_t lower = 0;  // entries left of the diagonal
    std::uint16_t pairs = 0;
    std::uint16_t singles = 0;
  };

  void number_columns(std::span<const std::int32_t> rows);
  void find_pairs(Pairing pairing);
  void pair_diagonals(Pairing pairing);
  void add_groups(Role role);

  Rows<T> a_;
  ClusterPattern pattern_;
  std::vector<LocalRow> rows_;
  Buffer<std::uint16_t> columns_;
  Buffer<Role> roles_;
};

}  // namespace treadle::detail
