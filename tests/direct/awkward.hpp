// Random square matrices that make a factorisation pivot, delay and permute.
#pragma once

#include <numeric>

#include "solve/systems.hpp"

namespace treadle::test {

enum class Mirroring : std::uint8_t { hermitian, symmetric, none };

enum class Awkwardness : std::uint8_t {
  none,
  zero_diagonal,
  tiny_diagonal,  ///< which delays pivots
  saddle_point,
  singular_blocks,  ///< each 2 x 2 block on the diagonal is, and the whole is not
  dense_border,
  shuffled,        ///< block triangular with its rows in any order; never symmetric
  dependent_rows,  ///< three repeat others
};

struct Recipe {
  int size;
  int links;  ///< off the diagonal, for each row
  Mirroring mirroring;
  Awkwardness awkwardness;
  unsigned seed;
};

template <Scalar T>
class AwkwardMatrix {
 public:
  explicit AwkwardMatrix(const Recipe& recipe)
      : recipe_(recipe), random_(recipe.seed), entries_(recipe.size), rows_(recipe.size) {
    using enum Awkwardness;
    std::iota(rows_.begin(), rows_.end(), 0);
    if (is(shuffled)) std::ranges::shuffle(rows_, random_);
    const int size = recipe.size - (is(dependent_rows) ? 3 : 0);
    for (int i = 0; i < size; ++i) {
      add_diagonal(i, size);
      for (int k = 0; k < recipe.links; ++k) link(i, static_cast<int>(random_() % size), value());
      if (is(dense_border)) link(i, size - 1, value());
    }
  }

  Csr<T> csr() const { return entries_.csr(); }

 private:
  bool is(Awkwardness awkwardness) const { return recipe_.awkwardness == awkwardness; }

  /// A few bits each, so that sums are exact and dependent rows stay so.
  T value() {
    const auto part = [&] { return (static_cast<float>(random_() % 256) - 127.5F) / 128; };
    if constexpr (detail::kIsComplex<T>) return {part(), part()};
    return part();
  }

  void add(int i, int j, T entry) {
    const int repeated = is(Awkwardness::dependent_rows) ? 3 : 0;
    for (int row = rows_[i]; row < recipe_.size; row += recipe_.size - repeated) {
      for (int column = j; column < recipe_.size; column += recipe_.size - repeated)
        entries_.add(row, column, entry);
    }
  }

  void link(int i, int j, T entry) {
    using enum Awkwardness;
    constexpr int kBlock = 30;
    const bool is_zero =
        (is(saddle_point) && i % 3 == 2 && j % 3 == 2) || (is(singular_blocks) && i / 2 == j / 2);
    if (i == j || is_zero) return;
    if (is(shuffled))
      return j / kBlock <= i / kBlock && (i > kBlock || j < i) ? add(i, j, entry) : void();
    add(i, j, entry);
    if (recipe_.mirroring == Mirroring::none)
      return random_() % 4 == 0 ? void() : add(j, i, value());
    add(j, i, recipe_.mirroring == Mirroring::hermitian ? detail::conjugate(entry) : entry);
  }

  /// With the entries that keep the matrix regular.
  void add_diagonal(int i, int size) {
    using enum Awkwardness;
    const T own =
        (recipe_.mirroring == Mirroring::hermitian ? T(std::real(value())) : value()) * T{4};
    if (is(zero_diagonal) || is(tiny_diagonal)) {
      link(i, (i + size / 2) % size, value() + T{3});
      if (is(tiny_diagonal)) add(i, i, own * T(0x1p-20));
    } else if (is(singular_blocks)) {
      add(i, i, 1);
      add(i, std::min(i ^ 1, size - 1), 1);
      link(i, (i + 2) % size, value() + T{3});
    } else if (is(saddle_point) && i % 3 == 2) {
      link(i, i - 1, value() + T{3});
    } else {
      add(i, i, own);
    }
  }

  Recipe recipe_;
  std::mt19937 random_;
  Entries<T> entries_;
  std::vector<int> rows_;
};

}  // namespace treadle::test
