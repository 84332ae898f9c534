// What the solver knows of each method and preconditioner. The values are in tables.hpp.
#pragma once

#include <cstdint>
#include <string_view>

#include <treadle/solve/report.hpp>

#include "precond/precond.hpp"

namespace treadle::detail {

/// What a method or a preconditioner needs of the matrix.
enum class Needs : std::uint8_t {
  nothing,
  entries,  ///< so the caller's operator will not do; direct methods always need them
  square,
  not_square,
  symmetric,  ///< or Hermitian
  hermitian,
  definite,
  saddle_point,
};

constexpr bool needs_symmetry(Needs needs) {
  return needs == Needs::symmetric || needs == Needs::hermitian || needs == Needs::definite;
}

struct MethodTraits {
  Method id;
  std::string_view name;  ///< on the command line
  Needs needs = Needs::nothing;
  Family family = Family::general;
  int vectors = 8;   ///< of work space, with the residual and the best x so far
  int basis = 0;     ///< further ones for each iteration until a restart
  int products = 1;  ///< with A, and as many with M, in an iteration
};

/// Where a preconditioner is built on several ranks.
enum class Scope : std::uint8_t {
  local,   ///< for each rank's diagonal block (see precond/block_jacobi.hpp)
  global,  ///< for the distributed matrix
};

/// What a method can rely on.
enum class Form : std::uint8_t {
  like_matrix,  ///< M is Hermitian and definite if A is
  definite,     ///< it is so for any Hermitian A
  varying,      ///< it may differ from call to call
};

struct PrecondTraits {
  Preconditioner id;
  std::string_view name;
  Needs needs = Needs::entries;
  Scope scope = Scope::local;
  Form form = Form::like_matrix;
  bool serves_least_squares = false;
  int vectors = 0;         ///< at the peak of the set-up
  int matrices = 0;        ///< likewise, of the size of A in compressed rows
  int spare_matrices = 0;  ///< that make it faster, if there is room for them
  int products = 0;        ///< the cost of applying it, in products with A
};

/// Throws Error for a value that is no enumerator.
const MethodTraits& traits_of(Method method);
const PrecondTraits& traits_of(Preconditioner preconditioner);

inline bool is_direct(Method method) {
  return traits_of(method).family == Family::direct;
}

/// Whether its factors pivot, and so have the last word on any matrix that they take.
inline bool pivots(Method method) {
  return method == Method::lu || method == Method::ldlt;
}

inline bool is_cg(Method method) {
  return traits_of(method).family == Family::cg;
}

inline bool is_lanczos(Method method) {
  return is_lanczos(traits_of(method).family);
}

}  // namespace treadle::detail
