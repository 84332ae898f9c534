#include "solve/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include <treadle/core/error.hpp>
#include <treadle/core/overlap.hpp>

#include "core/scalar.hpp"
#include "sparse/symmetry.hpp"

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

template <Scalar T>
void check_entries(const Rows<T>& a, const Team& team) {
  for_rows(a, team, [&](std::int64_t first, std::int64_t end) {
    const T* const last = a.values + a.offsets[end];
    const T* const bad =
        std::find_if(a.values + a.offsets[first], last, [](T value) { return !is_finite(value); });
    if (bad == last) return;
    const std::int64_t k = bad - a.values;
    const std::int64_t row = std::upper_bound(a.offsets, a.offsets + end, k) - a.offsets - 1;
    throw Error(fmt::format("the matrix holds {} at row {}, column {} (counted from 1)",
                            name_of_non_finite(*bad), row + 1, a.columns[k] + 1));
  });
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
void check_hermitian(const Rows<T>& a, const Team& team) {
  const auto fault = find_asymmetry(a, Mirror::conjugate_to_rounding, team);
  if (!fault) return;
  const auto entry = [&](std::int64_t i, std::int64_t j) {
    return fmt::format("row {}, column {} holds {}", i + 1, j + 1, text_of(value_at(a, i, j)));
  };
  const std::string mirror =
      fault->row == fault->column ? "which is not real" : "but " + entry(fault->column, fault->row);
  constexpr double kSlight = 1e-5;
  const T value = value_at(a, fault->row, fault->column);
  const bool slight = std::abs(value - conjugate(value_at(a, fault->column, fault->row))) <
                      kSlight * std::abs(value);
  throw Error(fmt::format(
      "the matrix is not {}, as conjugate gradients needs: {}, {} (counted from 1){}",
      kIsComplex<T> ? "Hermitian" : "symmetric", entry(fault->row, fault->column), mirror,
      slight ? "; if that is rounding, solve with (A + A') / 2" : triangle_hint(a)));
}

}  // namespace

void check_options(const SolverOptions& options) {
  // Only enumerators have names.
  name(options.method);
  name(options.preconditioner);
  check_tolerance("rtol", options.rtol.value_or(0));
  check_tolerance("atol", options.atol);
  if (options.max_iterations && *options.max_iterations < 0) {
    throw Error(
        fmt::format("max_iterations must not be negative, but is {}", *options.max_iterations));
  }
}

template <Scalar T>
void check_matrix(const Rows<T>& a, const Team& team) {
  if (a.rows != a.cols) {
    throw Error(
        fmt::format("the matrix is {} x {}, but a solve needs a square one", a.rows, a.cols));
  }
  check_entries(a, team);
  check_hermitian(a, team);
}

template <Scalar T>
void check_vectors(std::span<const T> b, std::span<const T> x, std::int64_t rows) {
  const auto check_length = [rows](std::string_view vector_name, std::int64_t length) {
    if (length == rows) return;
    throw Error(
        fmt::format("{} has {} values, but the matrix has {} rows", vector_name, length, rows));
  };
  check_length("b", std::ssize(b));
  check_length("x", std::ssize(x));
  if (overlap(b, x)) throw Error("b and x overlap");
}

template <Scalar T>
void check_finite(std::string_view vector_name, std::span<const T> vector) {
  const auto bad = std::ranges::find_if(vector, [](T value) { return !is_finite(value); });
  if (bad == vector.end()) return;
  throw Error(fmt::format("{} holds {} at row {} (counted from 1)", vector_name,
                          name_of_non_finite(*bad), bad - vector.begin() + 1));
}

#define TREADLE_INSTANTIATE(T)                                                       \
  template void check_matrix(const Rows<T>&, const Team&);                           \
  template void check_vectors(std::span<const T>, std::span<const T>, std::int64_t); \
  template void check_finite(std::string_view, std::span<const T>);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
