#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <treadle/solve/solver.hpp>

#include "krylov/host.hpp"

namespace treadle::detail {

/// The matrix that a preconditioner approximates the inverse of, PETSc's Pmat.
template <Scalar T>
struct PrecondMatrix {
  /// Borrowed for the call. For the caller's own operator it has only the maps.
  DistCsr<T> csr;
  /// The same on the back end, or null for the caller's operator. It lives until a refresh,
  /// and in one process on the host it then takes its new values in place.
  const MatrixOperator<T>* op;
  bool hermitian;
};

/// Methods, grouped by what they ask of a preconditioner M.
enum class Family : std::uint8_t {
  cg,             ///< M is Hermitian and definite, as A is
  minres,         ///< M is Hermitian and definite
  general,        ///< any M that is the same in each call
  flexible,       ///< any M
  least_squares,  ///< M is close to the inverse of A' A, where A is divided by its `scale`
  direct,         ///< M is their own factors
};

constexpr bool is_lanczos(Family family) {
  return family == Family::cg || family == Family::minres;
}

template <Scalar T>
struct PrecondOptions {
  Family family = Family::general;
  int sign = 1;       ///< of most diagonal entries
  Real<T> scale = 1;  ///< a power of two near the largest entry
  double rtol = 0;    ///< of the method
  /// Vectors that A nearly annihilates, one after another.
  std::span<const T> near_null = {};
  Coordinates coordinates = {};
  int block_size = 0;    ///< the unknowns of a node, if the caller has said
  bool is_lean = false;  ///< there is no room for the spare matrices of its traits
  /// Of a matrix that is not square, as `weigh_columns` gives them.
  std::span<const Real<T>> column_weights = {};
  typename ShellOperator<T>::Function callers = nullptr;
};

/// Takes a level of multigrid, and the size of a value in its vectors.
using LevelVisitor = std::function<void(const Pattern& level, int value_bytes)>;

/// A preconditioner: an approximate inverse M, with the size and the sign of the true one.
///
/// Each has a factory `make_NAME(backend, matrix, options)`, which is a row of solve/tables.hpp.
template <Scalar T>
class Precond : public Operator<T> {
 public:
  /// Takes new values, and keeps the costly part of the set-up. After false, the preconditioner is
  /// of no further use.
  virtual bool refresh(const PrecondMatrix<T>& /*a*/) { return false; }

  /// What the set-up came to, as a sentence, where there is something to say.
  virtual std::string describe() const { return {}; }

  /// From the finest down, if it has any. Only in one process.
  virtual void show_levels(const LevelVisitor& /*visit*/) const {}

 protected:
  explicit Precond(std::int64_t size) : Operator<T>(size, size) {}
};

template <Scalar T>
using AnyPrecond = std::unique_ptr<Precond<T>>;

template <class Backend, Scalar T>
using PrecondFactory = AnyPrecond<T> (*)(const Backend&, const PrecondMatrix<T>&,
                                         const PrecondOptions<T>&);

}  // namespace treadle::detail
