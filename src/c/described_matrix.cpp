#include "c/described_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <treadle/core/error.hpp>
#include <treadle/core/monoid.hpp>

#include "c/arguments.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::c {
namespace {

using namespace detail;

template <class T>
std::span<const T> elements(const void* array, std::int64_t count) {
  return {static_cast<const T*>(array), static_cast<std::size_t>(count)};
}

void check_members(const treadle_sparse& a) {
  constexpr std::int64_t kMostEntries = std::int64_t{1} << 56;
  check_range("rows", a.rows, kMaxDimension);
  check_range("cols", a.cols, kMaxDimension);
  check_range("entries", a.entries, kMostEntries);
  check_range("layout", a.layout, TREADLE_COO);
  check_range("scalar", a.scalar, TREADLE_COMPLEX_FLOAT);
  check_range("first_index", a.first_index, 1);
  if (a.index_bytes != 4 && a.index_bytes != 8) {
    throw Error(fmt::format("index_bytes must be 4 or 8, but is {}", a.index_bytes));
  }
}

std::int64_t major_length(const treadle_sparse& a) {
  if (a.layout == TREADLE_COO) return a.entries;
  return 1 + (a.layout == TREADLE_CSR ? a.rows : a.cols);
}

/// `spare` holds them if they do not count from 0.
Indices indices_of(const treadle_sparse& a, const void* array, std::int64_t count,
                   Buffer<std::int64_t>& spare) {
  const Indices given = a.index_bytes == 4 ? Indices(elements<std::int32_t>(array, count))
                                           : Indices(elements<std::int64_t>(array, count));
  if (a.first_index == 0) return given;
  spare = Buffer<std::int64_t>(count);
  const auto one_less = [](std::int64_t index) { return Difference{}(index, std::int64_t{1}); };
  std::visit([&](auto all) { std::ranges::transform(all, spare.begin(), one_less); },
             span_of(given));
  return spare;
}

OfAnyScalar<ValueSpan> values_of(const treadle_sparse& a) {
  switch (a.scalar) {
    case TREADLE_DOUBLE:
      return elements<double>(a.values, a.entries);
    case TREADLE_FLOAT:
      return elements<float>(a.values, a.entries);
    case TREADLE_COMPLEX_DOUBLE:
      return elements<std::complex<double>>(a.values, a.entries);
    default:
      return elements<std::complex<float>>(a.values, a.entries);
  }
}

static_assert(ForeignLayout{TREADLE_CSC} == ForeignLayout::columns &&
              ForeignLayout{TREADLE_COO} == ForeignLayout::triplets);

}  // namespace

DescribedMatrix::DescribedMatrix(const treadle_sparse* a) {
  check_present("a", a);
  check_members(*a);
  check_present("major", a->major, major_length(*a));
  check_present("minor", a->minor, a->entries);
  check_present("values", a->values, a->entries);
  matrix_ = {.layout = static_cast<ForeignLayout>(a->layout),
             .rows = a->rows,
             .cols = a->cols,
             .major = indices_of(*a, a->major, major_length(*a), shifted_major_),
             .minor = indices_of(*a, a->minor, a->entries, shifted_minor_),
             .values = values_of(*a)};
}

}  // namespace treadle::c
