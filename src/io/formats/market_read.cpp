#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/dense.hpp"
#include "io/exact_integers.hpp"
#include "io/formats/market.hpp"
#include "io/formats/market_header.hpp"
#include "io/text/entries.hpp"

namespace treadle::detail {
namespace {

/// The lines of a file after its header.
struct Body {
  Lines& lines;
  const MarketHeader& header;
  const Reading& reading;

  Expected expected() const { return expected_entries(header); }
  void check_count(std::int64_t found) const { check_entry_count(lines, header, found); }

  /// Call before the first entry is read, so that the size line takes the blame.
  void check_memory(std::size_t bytes_per_entry, std::int64_t other_bytes) const {
    const double bytes =
        static_cast<double>(header.entries) * static_cast<double>(bytes_per_entry) +
        static_cast<double>(other_bytes);
    if (const auto cause = objection_to_memory(bytes)) lines.fail(*cause);
  }

  [[noreturn]] void refuse_not_finite(std::complex<double> value, std::int64_t row,
                                      std::int64_t column) const {
    const bool is_column = header.cols == 1 && header.rows > 1;
    throw Error(is_column ? not_finite(value, row) : not_finite(value, row, column));
  }
};

template <Scalar T>
T parse_value(Words& words, Field field, const Reading& reading) {
  using R = Real<T>;
  if (field == Field::pattern) return 1;
  const Words start = words;
  const R value = words.real<R>("value");
  if (field == Field::integer && value != std::trunc(value)) {
    throw Error(fmt::format("{} is not an integer, which the banner says it is",
                            printable(Words(start).word(""))));
  }
  if (field == Field::integer && reading.exact_integers && std::abs(value) >= kExactBelow) {
    throw Error(std::string(kIntegerTooLarge));
  }
  if constexpr (kIsComplex<T>) {
    if (field == Field::complex) return {value, words.real<R>("imaginary part")};
  }
  return value;
}

template <Scalar T>
Triplets<T> read_coordinates(const Body& body) {
  struct Entry {
    std::int32_t row;
    std::int32_t column;
    T value;
  };
  const auto parse = [&body, header = body.header, finite_only = body.reading.options.finite_only](
                         Words& words, std::int64_t) {
    const std::int32_t row = words.index(header.rows, "row", header.index_base);
    const std::int32_t column =
        header.is_vector ? 0 : words.index(header.cols, "column", header.index_base);
    const T value = parse_value<T>(words, header.field, body.reading);
    if (finite_only && !is_finite(value)) body.refuse_not_finite(value, row, column);
    return Entry{row, column, value};
  };
  Triplets<T> triplets = room_for<T>(body.header.rows, body.header.cols, body.header.entries);
  const auto keep = [&](std::span<const Piece<Entry>> pieces) {
    body.reading.team.for_each(std::ssize(pieces), [&](std::int64_t p) {
      std::int64_t k = pieces[p].first;
      for (const Entry& entry : pieces[p].entries) {
        triplets.row_indices[k] = entry.row;
        triplets.column_indices[k] = entry.column;
        triplets.values[k++] = entry.value;
      }
    });
  };
  const std::int64_t found =
      read_entries<Entry>(body.lines, body.expected(), body.reading, parse, keep);
  triplets.row_indices.truncate(found);
  triplets.column_indices.truncate(found);
  triplets.values.truncate(found);
  return triplets;
}

template <Scalar T>
std::vector<T> read_array(const Body& body) {
  const MarketHeader& header = body.header;
  const auto parse = [&](Words& words, std::int64_t k) {
    const T value = parse_value<T>(words, header.field, body.reading);
    if (!body.reading.options.finite_only || is_finite(value)) return value;
    std::int64_t column = 0;
    while (k >= header.rows - header.first_row(column))
      k -= header.rows - header.first_row(column++);
    body.refuse_not_finite(value, header.first_row(column) + k, column);
  };
  std::vector<T> values;
  values.reserve(header.entries);
  read_values(body.lines, body.expected(), body.reading, parse, values);
  body.check_count(std::ssize(values));
  return values;
}

template <Scalar T>
Triplets<T> nonzeros_of(const std::vector<T>& array, const MarketHeader& header) {
  Triplets<T> triplets =
      room_for<T>(header.rows, header.cols, std::ssize(array) - std::ranges::count(array, T{}));
  auto value = array.begin();
  std::int64_t k = 0;
  for (std::int32_t column = 0; value != array.end(); ++column) {
    for (std::int64_t row = header.first_row(column); row < header.rows; ++row, ++value) {
      if (*value == T{}) continue;
      triplets.row_indices[k] = static_cast<std::int32_t>(row);
      triplets.column_indices[k] = column;
      triplets.values[k++] = *value;
    }
  }
  return triplets;
}

/// Without a symmetry in the banner, one triangle may as well stand for both.
template <Scalar T>
void refuse_one_triangle(const Triplets<T>& stored, const Stream& in) {
  if (stored.rows != stored.cols || !is_one_triangle(stored)) return;
  in.fail(
      "it holds one triangle, and its banner names no symmetry; end the banner with symmetric to "
      "have the other filled in, or with general if the matrix is triangular");
}

template <Scalar T>
Csr<T> read_csr(const Body& body) {
  const MarketHeader& header = body.header;
  constexpr std::int64_t kBytesPerRow = 2 * sizeof(std::int64_t);  // an offset and a counter
  body.check_memory(sizeof(T) + (header.is_array ? 0 : 2 * sizeof(std::int32_t)),
                    kBytesPerRow * header.rows);
  Triplets<T> stored =
      header.is_array ? nonzeros_of(read_array<T>(body), header) : read_coordinates<T>(body);
  if (!header.is_array) body.check_count(stored.values.size());
  if (!header.is_array && !header.names_symmetry) refuse_one_triangle(stored, body.lines.stream());
  return whole_matrix(std::move(stored), header.symmetry, body.lines.stream(), body.reading);
}

/// One column after another.
template <Scalar T>
std::vector<T> read_dense(const Body& body) {
  const MarketHeader& header = body.header;
  const double bytes = static_cast<double>(header.rows * header.cols) * sizeof(T);
  if (const auto cause = objection_to_memory(bytes)) body.lines.fail(*cause);
  if (header.is_array && header.symmetry == StoredSymmetry::general) return read_array<T>(body);
  return by_columns(read_csr<T>(body));
}

template <Scalar T>
AnyFile<Real<T>> read_body(const Body& body, Sought sought) {
  const MarketHeader& header = body.header;
  const bool is_dense =
      header.is_array && header.symmetry == StoredSymmetry::general && header.cols > 0;
  if (sought == Sought::matrix || (sought == Sought::either && !is_dense)) {
    return MatrixFile<Real<T>>{read_csr<T>(body), name_of(header.field), name_of(header.symmetry)};
  }
  const VectorShape shape(header.rows, header.cols, body.reading);
  if (shape.objection) body.lines.fail(*shape.objection);
  return DenseColumns<Real<T>>{read_dense<T>(body), shape.count};
}

}  // namespace

template <std::floating_point R>
AnyFile<R> read_market(Stream& in, Sought sought, const Reading& reading) {
  Lines lines(in, reading.team.size());
  const MarketHeader header = read_market_header(lines, reading);
  const Body body{lines, header, reading};
  if (reading.yields_complex(in, header.field == Field::complex)) {
    return read_body<std::complex<R>>(body, sought);
  }
  return read_body<R>(body, sought);
}

template <Scalar T>
Triplets<T> read_market_entries(Lines& lines, const MarketHeader& header, const Reading& reading) {
  return read_coordinates<T>({lines, header, reading});
}

template Triplets<double> read_market_entries(Lines&, const MarketHeader&, const Reading&);
template Triplets<std::complex<double>> read_market_entries(Lines&, const MarketHeader&,
                                                            const Reading&);
template AnyFile<float> read_market(Stream&, Sought, const Reading&);
template AnyFile<double> read_market(Stream&, Sought, const Reading&);

}  // namespace treadle::detail
