#include "io/matio/choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <treadle/core/error.hpp>

namespace treadle::detail {
namespace {

using Candidates = std::vector<const MatArray*>;

/// "Problem." of Problem.A, and "" of A.
std::string scope_of(const MatArray& array) {
  return array.name.substr(0, array.name.rfind('.') + 1);
}

const MatArray* find_array(std::span<const MatArray> arrays, std::string_view name) {
  const auto found = std::ranges::find(arrays, name, &MatArray::name);
  return found == arrays.end() ? nullptr : &*found;
}

std::string list_of(const Candidates& candidates) {
  constexpr std::size_t kMostListed = 20;
  std::string list;
  for (const MatArray* const array :
       std::span(candidates).first(std::min(candidates.size(), kMostListed))) {
    list += fmt::format("{}{} ({} x {})", list.empty() ? "" : ", ", array->name, array->rows,
                        array->cols);
  }
  return candidates.size() > kMostListed ? list + " and more" : list;
}

Candidates candidates_named(std::span<const MatArray> arrays, std::string_view name) {
  Candidates all;
  Candidates named;
  for (const MatArray& array : arrays) {
    all.push_back(&array);
    if (name.empty() || array.name == name || array.name.starts_with(fmt::format("{}.", name)))
      named.push_back(&array);
  }
  if (all.empty())
    throw Error(
        "it holds no array of numbers that has two dimensions, other than empty ones or in cell or "
        "struct arrays");
  if (named.empty())
    throw Error(fmt::format("it has no matrix or vector named {}, but has {}", name, list_of(all)));
  return named;
}

/// Keeps those that are wanted, unless none is.
void prefer(Candidates& candidates, const auto& is_wanted) {
  if (std::ranges::none_of(candidates, is_wanted)) return;
  std::erase_if(candidates, [&](const MatArray* array) { return !is_wanted(array); });
}

bool is_no_scalar(const MatArray* array) {
  return array->rows > 1 || array->cols > 1;
}

bool is_system_matrix(std::span<const MatArray> arrays, const MatArray& array) {
  const std::string scope = scope_of(array);
  return array.name == scope + "A" &&
         (scope == "Problem." || find_array(arrays, scope + "b") != nullptr);
}

const MatArray& only_one(const Candidates& candidates) {
  if (candidates.size() == 1) return *candidates.front();
  throw Error(fmt::format("it holds {}; name the variable after a colon, as in FILE:{}",
                          list_of(candidates), candidates.front()->name));
}

}  // namespace

const MatArray& choose_matrix(std::span<const MatArray> arrays, std::string_view name) {
  Candidates candidates = candidates_named(arrays, name);
  prefer(candidates, is_no_scalar);
  prefer(candidates, [](const MatArray* array) { return array->rows > 1 && array->cols > 1; });
  prefer(candidates, [&](const MatArray* array) { return is_system_matrix(arrays, *array); });
  return only_one(candidates);
}

const MatArray& choose_vectors(std::span<const MatArray> arrays, std::string_view name) {
  Candidates candidates = candidates_named(arrays, name);
  prefer(candidates, is_no_scalar);
  prefer(candidates, [&](const MatArray* array) { return !is_system_matrix(arrays, *array); });
  return only_one(candidates);
}

RhsChoice choose_rhs(const MatFile& file, const MatArray& matrix) {
  const std::span arrays = file.arrays();
  const auto fits = [&](const MatArray& b) {
    return b.rows == matrix.rows || (b.rows == 1 && b.cols == matrix.rows);
  };
  const std::string scope = scope_of(matrix);
  if (const MatArray* const b = find_array(arrays, scope + "b"); b != nullptr && b != &matrix) {
    if (fits(*b)) return {b};
    throw Error(fmt::format("its right-hand side {} does not fit {}; give another with -b",
                            list_of({b}), list_of({&matrix})));
  }
  if (matrix.name != scope + "b" && file.has(scope + "b")) {
    return {.warning =
                fmt::format("its {}b is no matrix or vector of numbers, and is not used", scope)};
  }
  for (const MatArray& other : arrays) {
    if (&other == &matrix || scope_of(other) != scope || !fits(other) ||
        (other.rows > 1 && other.cols == matrix.cols))
      continue;
    return {.warning =
                fmt::format("it has no right-hand side named b; to solve for {0}, add -b FILE:{0}",
                            other.name)};
  }
  return {};
}

}  // namespace treadle::detail
