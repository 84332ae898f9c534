// What a preconditioner is built from, and what it offers.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>

#include "krylov/space.hpp"
#include "sparse/spread/spread_matrix.hpp"

namespace treadle::detail {

/// The matrix to approximate. `rows` is lent for the call, and `matrix` for the life of what is
/// built; it takes its new values before a refresh. On several ranks it is each one's rows, and
/// building and applying are collective.
template <Scalar T>
struct Target {
  Rows<T> rows;
  Multiplier<T> matrix;
  bool hermitian;
  Team team;
  Portion portion;

  const Ranks& ranks() const { return portion.ranks(); }
};

/// An approximate inverse, with the size and the sign of the true one.
template <Scalar T>
class Inverse {
 public:
  Inverse() = default;
  Inverse(const Inverse&) = delete;
  Inverse& operator=(const Inverse&) = delete;
  virtual ~Inverse() = default;

  /// z = M r, with the same bits on any team. Calls may run at the same time.
  virtual void apply(const T* r, T* z) const = 0;

  /// Only for the factors of a tall matrix: z = (A' A)^-1 C^-1 g, where C brings the columns of A
  /// to length 1.
  virtual void apply_normal(const T* /*g*/, T* /*z*/) const { std::terminate(); }

  /// Takes new values, and keeps the costly part of the set-up. If this returns false, the inverse
  /// is of no further use.
  virtual bool refresh(const Target<T>& /*target*/) { return false; }

  /// What the set-up came to, as a sentence, where there is something to say.
  virtual std::string describe() const { return {}; }

  Map<T> map() const {
    return [this](const T* r, T* z) { apply(r, z); };
  }
};

template <Scalar T>
using AnyInverse = std::unique_ptr<Inverse<T>>;

}  // namespace treadle::detail
