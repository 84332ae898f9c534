#include "solve/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "core/scalar.hpp"
#include "solve/traits.hpp"
#include "sparse/formats/nodes.hpp"

namespace treadle::detail {
namespace {

void check_at_least(std::string_view option, std::optional<std::int64_t> value, int least) {
  if (!value || *value >= least) return;
  throw Error(fmt::format("{} must be at least {}, but is {}", option, least, *value));
}

}  // namespace

void check_coordinates(const Coordinates& given, std::int64_t unknowns) {
  const auto& [values, dimensions] = given;
  if (dimensions < 1 || dimensions > 3)
    throw Error(fmt::format("a point has 1, 2 or 3 coordinates, but these have {}", dimensions));
  if (std::ssize(values) % dimensions != 0) {
    throw Error(fmt::format("{} coordinates are no whole number of points with {} each",
                            values.size(), dimensions));
  }
  const std::int64_t points = std::ssize(values) / dimensions;
  if (points > unknowns || unknowns % points != 0 || unknowns / points > kMaxBlockSize) {
    throw Error(fmt::format(
        "there are coordinates of {} points for {} unknowns, but each point needs the same number "
        "of them, up to {}; leave out the points whose unknowns were eliminated",
        points, unknowns, kMaxBlockSize));
  }
  check_finite("coordinates", values);
}

void check_tolerance(std::string_view option, double value) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(fmt::format("{} must be finite and not negative, but is {}", option, value));
}

void check_options(const SolverOptions& options) {
  // Only enumerators have names.
  name(options.method);
  name(options.preconditioner);
  check_tolerance("rtol", options.rtol.value_or(0));
  check_tolerance("atol", options.atol);
  check_at_least("max_iterations", options.max_iterations, 0);
  check_at_least("max_memory", options.max_memory, 0);
  check_at_least("restart", options.restart, 1);
  check_at_least("expected_solves", options.expected_solves, 1);
}

void check_same_options(const SolverOptions& options, const Communicator& comm) {
  comm.check_same({{"the method", static_cast<int>(options.method)},
                   {"the preconditioner", static_cast<int>(options.preconditioner)},
                   {"max_iterations", options.max_iterations.value_or(-1)},
                   {"restart", options.restart.value_or(-1)},
                   {"expected_solves", options.expected_solves}});
  check_same_tolerances(options.rtol.value_or(-1), options.atol, comm);
}

void check_same_tolerances(double rtol, double atol, const Communicator& comm) {
  const auto tolerances = comm.all_gather(std::array{rtol, atol});
  if (std::ranges::count(tolerances, tolerances.front()) < comm.size()) {
    throw Error("rtol and atol must be the same on every rank");
  }
}

void check_block_size(int size, const IndexMap& columns) {
  columns.comm().check_same({{"block_size", size}});
  if (size == 0 || (size > 0 && size <= kMaxBlockSize && columns.global_size() % size == 0)) return;
  throw Error(fmt::format("block_size is {}, but must be at most {} and divide the {} unknowns",
                          size, kMaxBlockSize, columns.global_size()));
}

std::optional<std::string_view> needing_symmetry(const SolverOptions& options) {
  if (needs_symmetry(traits_of(options.method).needs)) return name(options.method);
  if (needs_symmetry(traits_of(options.preconditioner).needs)) return name(options.preconditioner);
  return std::nullopt;
}

void check_suitable(const Properties& a, const SolverOptions& options) {
  const MethodTraits& method = traits_of(options.method);
  const PrecondTraits& precond = traits_of(options.preconditioner);
  const auto refuse_if = [&](bool fault, std::string_view named, std::string_view cause) {
    if (fault) throw Error(fmt::format("{} {}", named, cause));
  };
  const bool direct = method.family == Family::direct;
  const bool least_squares =
      method.family == Family::least_squares || (method.id == Method::automatic && !a.is_square());
  const bool needs_square = method.needs == Needs::square || needs_symmetry(method.needs);
  const bool plain = precond.id == Preconditioner::automatic || precond.id == Preconditioner::none;

  refuse_if(!a.is_square() && needs_square, method.name,
            fmt::format("needs a square matrix, but this one is {} x {}; lsmr and lu take any",
                        a.rows, a.cols));
  refuse_if(a.is_square() && method.needs == Needs::not_square, method.name,
            "is for a matrix that is not square; lu takes this one");
  refuse_if(direct && !plain, method.name, "takes no preconditioner");
  refuse_if(least_squares && !precond.serves_least_squares, precond.name,
            "is no preconditioner for least squares; lsmr takes none or jacobi");
  refuse_if(!a.has_entries && (direct || precond.needs != Needs::nothing),
            direct ? method.name : precond.name,
            "needs the entries of a matrix, which an operator does not give");
  refuse_if(least_squares && !a.has_adjoint, name(Method::lsmr), "needs the operator's adjoint");
  refuse_if(!a.has_entries && !a.hermitian && needing_symmetry(options), method.name,
            "needs an operator that is marked as hermitian");
  refuse_if(precond.needs == Needs::saddle_point && !a.is_saddle_point(), precond.name,
            "needs a saddle point: a matrix whose diagonal has one sign in most rows, and a zero "
            "or the other sign in the rest");
}

template <Scalar T>
void check_hints(const SolverHints<T>& hints, std::int64_t cols, const SolverOptions& options) {
  if ((options.preconditioner == Preconditioner::custom) != (hints.preconditioner != nullptr)) {
    throw Error(hints.preconditioner
                    ? fmt::format("the hints hold a preconditioner, but the options name {}",
                                  name(options.preconditioner))
                    : "the options name a custom preconditioner, but the hints hold none");
  }
  if (!hints.coordinates.values.empty()) check_coordinates(hints.coordinates, cols);
  if (hints.near_null.empty()) return;
  if (!hints.coordinates.values.empty())
    throw Error("give near_null or coordinates, from which such vectors are made, but not both");
  constexpr std::int64_t kMostVectors = 32;  // each adds a row and a column to every aggregate
  const std::int64_t values = std::ssize(hints.near_null);
  if (cols == 0 || values % cols != 0 || values / cols > kMostVectors) {
    throw Error(fmt::format("near_null has {} values, but must hold up to {} vectors of {}", values,
                            kMostVectors, cols));
  }
  check_finite("near_null", hints.near_null);
}

template <Scalar T>
void check_vectors(std::span<const T> b, std::span<const T> x, std::int64_t rows, std::int64_t cols,
                   const Communicator& comm) {
  const auto check_length = [&](std::string_view vector_name, std::int64_t length,
                                std::int64_t needed, std::string_view of) {
    if (length == needed) return;
    throw Error(fmt::format("{} has {} values, but {} has {} {}", vector_name, length,
                            comm.size() > 1 ? "this rank" : "the matrix", needed, of));
  };
  check_length("b", std::ssize(b), rows, "rows");
  check_length("x", std::ssize(x), cols, "columns");
  if (overlap(b, x)) throw Error("b and x overlap");
}

TREADLE_INSTANTIATE_FUNCTION(check_hints);
TREADLE_INSTANTIATE_FUNCTION(check_vectors);

}  // namespace treadle::detail
