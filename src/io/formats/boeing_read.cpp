#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <treadle/core/buffer.hpp>

#include "io/dense.hpp"
#include "io/formats/boeing.hpp"
#include "io/text/fortran_numbers.hpp"

namespace treadle::detail {
namespace {

/// Lists of indices, end to end. Both arrays count from 0.
struct IndexLists {
  Buffer<std::int64_t> starts;
  Buffer<std::int32_t> indices;

  std::int64_t count() const { return starts.size() - 1; }
  std::span<const std::int32_t> operator[](std::int64_t list) const {
    return {indices.data() + starts[list], indices.data() + starts[list + 1]};
  }
};

/// The lines of a Harwell-Boeing file after its header.
struct BoeingBody {
  Lines& lines;
  const BoeingHeader& header;
  const Reading& reading;

  /// Reads a block of pointers and a block of indices.
  IndexLists read_lists(std::int64_t lists, std::int64_t indices) const {
    IndexLists read{Buffer<std::int64_t>(lists + 1), Buffer<std::int32_t>(indices)};
    FortranNumbers pointers(lines, header.pointer_format, lists + 1, "pointers", reading);
    std::int64_t last = 1;
    for (std::int64_t list = 0; list <= lists; ++list) {
      const std::int64_t pointer = pointers.integer();
      if (list == 0 && pointer != 1) {
        lines.fail(fmt::format("the first pointer is {}, but pointers count from 1", pointer));
      }
      if (pointer < last) lines.fail(fmt::format("the pointers fall from {} to {}", last, pointer));
      if (pointer > indices + 1 || (list == lists && pointer <= indices)) {
        lines.fail(fmt::format("pointer {} does not suit {} indices, for which the last is {}",
                               pointer, indices, indices + 1));
      }
      read.starts[list] = pointer - 1;
      last = pointer;
    }

    FortranNumbers numbers(lines, header.index_format, indices, "indices", reading);
    for (std::int32_t& stored : read.indices) {
      const std::int64_t index = numbers.integer();
      if (index < 1 || index > header.rows) {
        lines.fail(fmt::format("index {} is out of range: there are {} rows, counted from 1", index,
                               header.rows));
      }
      stored = static_cast<std::int32_t>(index - 1);
    }
    return read;
  }

  /// Blames the line that declares the size.
  void check_memory(double bytes, std::int64_t size_line) const {
    if (const auto cause = objection_to_memory(bytes)) lines.stream().fail(size_line, *cause);
  }

  /// A block of so many values. Each complex one is two numbers.
  FortranNumbers values(const FortranFormat& format, std::int64_t count) const {
    if (header.field != Field::complex) return {lines, format, count, "values", reading};
    return {lines, format, 2 * count, "real and imaginary parts", reading};
  }

  /// The next value of a block, which belongs at this row and column of `owner`.
  template <Scalar T>
  T next_value(FortranNumbers& numbers, std::string_view owner, std::int64_t row,
               std::int64_t column) const {
    T value = numbers.real<Real<T>>();
    if constexpr (kIsComplex<T>) {
      if (header.field == Field::complex) value.imag(numbers.real<Real<T>>());
    }
    if (reading.options.finite_only && !is_finite(value)) {
      numbers.fail(not_finite(owner, value, row, column));
    }
    return value;
  }
};

template <Scalar T>
void check_matrix_memory(const BoeingBody& body, double entries) {
  const BoeingHeader& header = body.header;
  // A row has an offset and a counter.
  const std::int64_t lists_and_rows = 8 * header.lists + 4 * header.indices + 16 * header.rows;
  const std::size_t each = sizeof(T) + (header.layout == BoeingLayout::columns ? 4 : 8);
  body.check_memory(entries * static_cast<double>(each) + static_cast<double>(lists_and_rows),
                    header.size_line);
}

template <Scalar T>
T next_entry(const BoeingBody& body, FortranNumbers& numbers, std::int64_t row,
             std::int64_t column) {
  if (body.header.field == Field::pattern) return 1;
  const T value = body.next_value<T>(numbers, "the matrix", row, column);
  if (body.header.field == Field::integer && value != std::trunc(std::real(value))) {
    numbers.fail(fmt::format("{} is not an integer, which the type says it is", std::real(value)));
  }
  return value;
}

template <Scalar T>
Triplets<T> read_assembled(const BoeingBody& body, IndexLists columns) {
  const BoeingHeader& header = body.header;
  Triplets<T> a{header.rows, header.lists, std::move(columns.indices),
                Buffer<std::int32_t>(header.values), Buffer<T>(header.values)};
  FortranNumbers numbers = body.values(header.value_format, header.values);
  for (std::int32_t column = 0; column < a.cols; ++column) {
    for (std::int64_t k = columns.starts[column]; k < columns.starts[column + 1]; ++k) {
      a.column_indices[k] = column;
      a.values[k] = next_entry<T>(body, numbers, a.row_indices[k], column);
    }
  }
  return a;
}

/// Where the values of dense elements go. Each is stored by columns, and under a symmetry only
/// its lower triangle is.
class Elements {
 public:
  Elements(const IndexLists& lists, const BoeingHeader& header)
      : lists_(lists),
        lists_each_(header.layout == BoeingLayout::rectangular_elements ? 2 : 1),
        is_triangle_(header.symmetry != StoredSymmetry::general) {
    // Only the count of values tells whether skew elements store their zero diagonal.
    lacks_diagonal_ =
        header.symmetry == StoredSymmetry::skew && entries() != static_cast<double>(header.values);
  }

  /// A double, since the squares of the lists' lengths can overflow.
  double entries() const {
    double sum = 0;
    for (std::int64_t list = 0; list < lists_.count(); list += lists_each_) {
      const auto rows = static_cast<double>(lists_[list].size());
      const auto cols = static_cast<double>(lists_[list + lists_each_ - 1].size());
      sum += is_triangle_ ? rows * (rows + 1) / 2 : rows * cols;
      if (lacks_diagonal_) sum -= rows;
    }
    return sum;
  }

  /// Calls `visit(row, column, is_on_the_element's_diagonal)` in the file's order.
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    const std::size_t below = lacks_diagonal_ ? 1 : 0;
    for (std::int64_t list = 0; list < lists_.count(); list += lists_each_) {
      const auto rows = lists_[list];
      const auto columns = lists_[list + lists_each_ - 1];
      for (std::size_t j = 0; j < columns.size(); ++j) {
        for (std::size_t i = is_triangle_ ? j + below : 0; i < rows.size(); ++i) {
          visit(rows[i], columns[j], i == j);
        }
      }
    }
  }

 private:
  const IndexLists& lists_;
  std::int64_t lists_each_;
  bool is_triangle_;
  bool lacks_diagonal_ = false;
};

std::int64_t extent_of(const Buffer<std::int32_t>& indices) {
  return indices.empty() ? 0 : std::int64_t{std::ranges::max(indices)} + 1;
}

template <Scalar T>
Triplets<T> read_elements(const BoeingBody& body, const IndexLists& lists) {
  const BoeingHeader& header = body.header;
  const bool is_pattern = header.field == Field::pattern;
  const Elements elements(lists, header);
  const double entries = elements.entries();
  if (!is_pattern && entries != static_cast<double>(header.values)) {
    body.lines.stream().fail(header.size_line,
                             fmt::format("{} values are declared, but the elements need {:.0f}",
                                         header.values, entries));
  }
  check_matrix_memory<T>(body, entries);

  Triplets<T> a = room_for<T>(header.rows, header.rows, static_cast<std::int64_t>(entries));
  FortranNumbers numbers = body.values(header.value_format, header.values);
  std::int64_t k = 0;
  elements.for_each_entry([&](std::int32_t row, std::int32_t column, bool is_on_diagonal) {
    T value = next_entry<T>(body, numbers, row, column);
    // An element lists its variables in any order, and may list one twice.
    if (header.symmetry != StoredSymmetry::general && !is_on_diagonal && row <= column) {
      const T image = is_pattern ? value : mirrored(value, header.symmetry);
      value = row == column ? value + image : image;
      std::swap(row, column);
    }
    a.row_indices[k] = row;
    a.column_indices[k] = column;
    a.values[k++] = value;
  });
  if (header.layout == BoeingLayout::rectangular_elements) {
    a.rows = extent_of(a.row_indices);
    a.cols = extent_of(a.column_indices);
  }
  return a;
}

/// `variables` are those of the matrix's elements, if it has elements.
template <Scalar T>
std::vector<T> read_right_hand_sides(const BoeingBody& body, const IndexLists& variables) {
  const BoeingHeader& header = body.header;
  const auto& rhs = header.rhs;
  const bool is_sparse = !rhs.is_full && header.layout == BoeingLayout::columns;
  const IndexLists rows = is_sparse ? body.read_lists(rhs.count, rhs.indices) : IndexLists{};
  const std::int64_t each = rhs.is_full ? header.rows : header.indices;
  FortranNumbers numbers = body.values(rhs.format, is_sparse ? rhs.indices : rhs.count * each);

  std::vector<T> b;
  b.reserve(header.rows * rhs.count);
  for (std::int64_t column = 0; column < rhs.count; ++column) {
    const auto next = [&](std::int64_t row) {
      return body.next_value<T>(numbers, "the right-hand side", row, column);
    };
    if (rhs.is_full) {
      for (std::int64_t row = 0; row < header.rows; ++row) b.push_back(next(row));
      continue;
    }
    b.resize(b.size() + header.rows);
    for (const std::int32_t row : is_sparse ? rows[column] : std::span(variables.indices)) {
      b[column * header.rows + row] += next(row);
    }
  }
  return b;
}

template <Scalar T>
MatrixFile<Real<T>> read_boeing_body(const BoeingBody& body) {
  const BoeingHeader& header = body.header;
  const auto& rhs = header.rhs;
  check_matrix_memory<T>(body, static_cast<double>(header.values));
  body.check_memory(static_cast<double>(rhs.count) * static_cast<double>(header.rows * sizeof(T)) +
                        static_cast<double>(8 * rhs.count + 4 * rhs.indices),
                    rhs.size_line);

  IndexLists lists = body.read_lists(header.lists, header.indices);
  const bool is_assembled = header.layout == BoeingLayout::columns;
  Csr<T> a = whole_matrix(is_assembled ? read_assembled<T>(body, std::exchange(lists, {}))
                                       : read_elements<T>(body, lists),
                          header.symmetry, body.lines.stream(), body.reading);
  if (!is_assembled && header.field == Field::pattern) {  // where elements overlap, it is still 1
    for (T& value : a.values()) value = std::real(value) < 0 ? -1 : 1;
  }

  MatrixFile<Real<T>> file{std::move(a), name_of(header.field), name_of(header.symmetry), {}};
  if (rhs.count > 0) file.rhs = {read_right_hand_sides<T>(body, lists), rhs.count};
  if (rhs.size_line == 0 && body.lines.peek_content()) {
    body.reading.warn(body.lines.stream(), fmt::format("the matrix ends before line {}, and the "
                                                       "rest is not read",
                                                       body.lines.number() + 1));
  }
  return file;
}

}  // namespace

template <std::floating_point R>
MatrixFile<R> read_boeing_matrix(Stream& in, const Reading& reading) {
  Lines lines(in, 1);
  const BoeingHeader header = read_boeing_header(lines, reading);
  const BoeingBody body{lines, header, reading};
  if (reading.yields_complex(in, header.field == Field::complex)) {
    return read_boeing_body<std::complex<R>>(body);
  }
  return read_boeing_body<R>(body);
}

template MatrixFile<float> read_boeing_matrix(Stream&, const Reading&);
template MatrixFile<double> read_boeing_matrix(Stream&, const Reading&);

}  // namespace treadle::detail
