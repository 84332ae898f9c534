#include "solve/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
std::string_view name_of_non_finite(T value) {
  return std::isnan(std::real(value)) || std::isnan(std::imag(value)) ? "NaN" : "infinity";
}

template <Scalar T>
std::string text_of(T value) {
  if constexpr (kIsComplex<T>) {
    return fmt::format("{}{:+}i", value.real(), value.imag());
  } else {
    return fmt::format("{}", value);
  }
}

void check_tolerance(std::string_view option, double value) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(fmt::format("{} must be finite and not negative, but is {}", option, value));
}

/// A triangular matrix is usually a symmetric one that was saved by half.
std::string_view triangle_hint(const Pattern& a) {
  bool below = false;
  bool above = false;
  for (std::int64_t i = 0; i < a.rows && !(below && above); ++i) {
    if (a.length(i) == 0) continue;
    below = below || a.columns_of(i).front() < i;
    above = above || a.columns_of(i).back() > i;
  }
  if (below == above) return "";
  return below ? "; only the lower triangle is stored" : "; only the upper triangle is stored";
}

template <Scalar T>
std::string asymmetry_in_words(const Rows<T>& a, const Position& fault) {
  const auto entry = [&](std::int64_t i, std::int64_t j) {
    return fmt::format("row {}, column {} holds {}", i + 1, j + 1, text_of(value_at(a, i, j)));
  };
  const std::string mirror =
      fault.row == fault.column ? "which is not real" : "but " + entry(fault.column, fault.row);
  constexpr double kSlight = 1e-5;
  const T value = value_at(a, fault.row, fault.column);
  const bool slight =
      std::abs(value - conjugate(value_at(a, fault.column, fault.row))) < kSlight * std::abs(value);
  return fmt::format("{}, {} (counted from 1){}", entry(fault.row, fault.column), mirror,
                     slight ? "; if that is rounding, solve with (A + A') / 2" : triangle_hint(a));
}

void check_at_least(std::string_view option, std::optional<std::int64_t> value, int least) {
  if (!value || *value >= least) return;
  throw Error(fmt::format("{} must be at least {}, but is {}", option, least, *value));
}

/// The name of what needs a Hermitian matrix, if anything does.
std::optional<std::string_view> needing_symmetry(const SolverOptions& options) {
  if (options.method == Method::cg) return "conjugate gradients";
  if (options.method == Method::minres) return "MINRES";
  if (options.preconditioner == Preconditioner::ic0) return "incomplete Cholesky";
  return std::nullopt;
}

}  // namespace

void check_options(const SolverOptions& options) {
  // Only enumerators have names.
  name(options.method);
  name(options.preconditioner);
  check_tolerance("rtol", options.rtol.value_or(0));
  check_tolerance("atol", options.atol);
  check_at_least("max_iterations", options.max_iterations, 0);
  check_at_least("max_memory", options.max_memory, 0);
  check_at_least("restart", options.restart, 1);
}

void check_suitable(const Facts& a, const SolverOptions& options) {
  using enum Method;
  const auto [method, preconditioner] = std::pair(options.method, options.preconditioner);
  const auto refuse_if = [&](bool fault, std::string_view named, std::string_view cause) {
    if (fault) throw Error(fmt::format("{} {}", named, cause));
  };
  const bool least_squares = method == lsmr || (method == automatic && !a.is_square());
  const bool plain =
      preconditioner == Preconditioner::automatic || preconditioner == Preconditioner::none;
  const bool needs_entries = !plain && preconditioner != Preconditioner::custom;

  refuse_if(!a.is_square() && !least_squares && method != lu, name(method),
            fmt::format("needs a square matrix, but this one is {} x {}; lsmr and lu take any",
                        a.rows, a.cols));
  refuse_if(method == lu && !plain, name(method), "takes no preconditioner");
  refuse_if(least_squares && needs_entries && preconditioner != Preconditioner::jacobi,
            name(preconditioner),
            "is no preconditioner for least squares; lsmr takes none or jacobi");
  refuse_if(!a.has_entries && (needs_entries || method == lu),
            method == lu ? name(method) : name(preconditioner),
            "needs the entries of a matrix, which an operator does not give");
  refuse_if(least_squares && !a.has_adjoint, name(lsmr), "needs the operator's adjoint");
  refuse_if(!a.has_entries && !a.hermitian && needing_symmetry(options), name(method),
            "needs an operator that is marked as hermitian");
  refuse_if(preconditioner == Preconditioner::schur && !a.is_saddle_point(), name(preconditioner),
            "needs a saddle point: a matrix whose diagonal has one sign in most rows, and a zero "
            "or the other sign in the rest");
}

template <Scalar T>
void check_symmetry(const Rows<T>& a, const Position& fault, const SolverOptions& options) {
  if (const auto needing = needing_symmetry(options)) {
    throw Error(fmt::format("the matrix is not {}, as {} needs: {}",
                            kIsComplex<T> ? "Hermitian" : "symmetric", *needing,
                            asymmetry_in_words(a, fault)));
  }
}

template <Scalar T>
void check_entries(const Rows<T>& a) {
  const T* const last = a.values + a.nonzeros();
  const T* const bad = std::find_if_not(a.values, last, is_finite<T>);
  if (bad == last) return;
  const std::int64_t k = bad - a.values;
  const std::int64_t row = std::upper_bound(a.offsets, a.offsets + a.rows, k) - a.offsets - 1;
  throw Error(fmt::format("the matrix holds {} at row {}, column {} (counted from 1)",
                          name_of_non_finite(*bad), row + 1, a.columns[k] + 1));
}

template <Scalar T>
void check_hints(const SolverHints<T>& hints, const Facts& a, const SolverOptions& options) {
  if ((options.preconditioner == Preconditioner::custom) != (hints.preconditioner != nullptr)) {
    throw Error(hints.preconditioner
                    ? fmt::format("the hints hold a preconditioner, but the options name {}",
                                  name(options.preconditioner))
                    : "the options name a custom preconditioner, but the hints hold none");
  }
  if (hints.near_null.empty()) return;
  constexpr std::int64_t kMostVectors = 32;  // each adds a row and a column to every aggregate
  const std::int64_t values = std::ssize(hints.near_null);
  if (a.cols == 0 || values % a.cols != 0 || values / a.cols > kMostVectors) {
    throw Error(fmt::format("near_null has {} values, but must hold up to {} vectors of {}", values,
                            kMostVectors, a.cols));
  }
  check_finite("near_null", hints.near_null);
}

template <Scalar T>
void check_vectors(std::span<const T> b, std::span<const T> x, const Facts& a) {
  const auto check_length = [](std::string_view vector_name, std::int64_t length,
                               std::int64_t needed, std::string_view of) {
    if (length == needed) return;
    throw Error(
        fmt::format("{} has {} values, but the matrix has {} {}", vector_name, length, needed, of));
  };
  check_length("b", std::ssize(b), a.rows, "rows");
  check_length("x", std::ssize(x), a.cols, "columns");
  if (overlap(b, x)) throw Error("b and x overlap");
}

template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector) {
  const auto bad = std::ranges::find_if(vector, [](T value) { return !is_finite(value); });
  if (bad == vector.end()) return;
  throw Error(fmt::format("{} holds {} at row {} (counted from 1)", vector_name,
                          name_of_non_finite(*bad), bad - vector.begin() + 1));
}

#define TREADLE_INSTANTIATE(T)                                                          \
  template void check_symmetry(const Rows<T>&, const Position&, const SolverOptions&);  \
  template void check_entries(const Rows<T>&);                                          \
  template void check_hints(const SolverHints<T>&, const Facts&, const SolverOptions&); \
  template void check_vectors(std::span<const T>, std::span<const T>, const Facts&);    \
  template void check_finite(std::string_view, std::span<const T>);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
