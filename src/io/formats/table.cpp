#include "io/formats/table.hpp"

#include <fmt/core.h>

#include <cmath>
#include <complex>
#include <string>
#include <variant>
#include <vector>

#include "core/named.hpp"
#include "io/exact_integers.hpp"
#include "io/formats/column.hpp"
#include "io/formats/coordinates.hpp"

namespace treadle {

std::string_view name(TableKind kind) {
  return detail::name_among("kind of table", kind,
                            {"auto", "dense", "coordinates", "directed-edges", "undirected-edges"});
}

std::string_view name(TableSymmetry symmetry) {
  return detail::name_among("symmetry", symmetry,
                            {"auto", "general", "symmetric", "skew-symmetric", "hermitian"});
}

std::string_view name(IndexBase base) {
  return detail::name_among("index base", base, {"auto", "0", "1"});
}

namespace detail {
namespace {

/// A table that has been read as dense, and the other things that it could be.
template <Scalar T>
class DenseTable {
 public:
  DenseTable(std::span<const T> values, std::int64_t cols, TableText& text)
      : values_(values), rows_(std::ssize(values) / cols), cols_(cols), text_(text) {}

  void refuse_coordinates() const {
    const std::optional<IndexColumns> named = named_index_columns(text_.layout(), cols_);
    if (!named && (cols_ > kMostCoordinateColumns || is_marked())) return;
    const IndexColumns at = named.value_or(IndexColumns{});
    if (!holds_indices(at.row) || !holds_indices(at.column)) return;
    const bool has_zero =
        std::ranges::count(column(at.row), T{}) + std::ranges::count(column(at.column), T{}) > 0;
    fail(fmt::format(
        "it could be coordinates, edges or a dense {} x {} matrix; say which with --table, or "
        "table: "
        "coordinates, directed-edges, undirected-edges or dense{}",
        rows_, cols_,
        has_zero ? "" : ". Indices that count from 1 also need --index-base 1, or index_base"));
  }

  /// Abaqus lists a node and a degree of freedom for the row, the same for the column, and a value.
  void refuse_node_pairs() const {
    if (cols_ != kMostCoordinateColumns + 1 || is_marked()) return;
    for (std::int64_t j = 0; j < kMostCoordinateColumns; ++j) {
      if (!holds_indices(j) || std::ranges::count(column(j), T{}) > 0) return;
    }
    fail(fmt::format(
        "it could be nodes and degrees of freedom, which are not read; if it is a dense {} x {} "
        "matrix, say so with --table dense, or table\n{}",
        rows_, cols_, kFormatsRead));
  }

  void refuse_row_numbers() const {
    if (!is_numeral(text_.first_row()[0]) || !counts_rows(column(0))) return;
    fail(
        "its first column could be row numbers or values; remove it, or add .0 to its first value "
        "to keep it");
  }

  /// As pandas heads a square matrix.
  void refuse_column_numbers() const {
    if (rows_ != cols_ + 1) return;
    for (std::int64_t j = 0; j < cols_; ++j) {
      if (text_.first_row()[j] != std::to_string(j)) return;
    }
    fail(
        "its first row could be column numbers or values; remove it, or write its 0 as 0.0 to keep "
        "it");
  }

 private:
  std::span<const T> column(std::int64_t j) const { return values_.subspan(j * rows_, rows_); }

  bool holds_indices(std::int64_t j) const {
    const std::string& first = text_.first_row()[j];
    return first.find_first_of("ij") == std::string::npos &&
           std::ranges::all_of(column(j), [](T value) {
             const auto x = std::real(value);
             return value == std::trunc(x) && !std::signbit(x) && x < kExactBelow;
           });
  }

  /// No program spells its first index 1.0 and the ones beside and below it 1, so the writer does.
  bool is_marked() const {
    const std::vector<std::string>& below = text_.second_row();
    return text_.first_row()[0].ends_with(".0") && is_numeral(text_.first_row()[1]) &&
           (below.empty() || is_numeral(below[0]));
  }

  [[noreturn]] void fail(std::string_view cause) const { text_.lines().stream().fail(cause); }

  std::span<const T> values_;
  std::int64_t rows_;
  std::int64_t cols_;
  TableText& text_;
};

template <Scalar T>
void check_is_dense(std::span<const T> values, std::int64_t cols, TableText& text, Sought sought,
                    const Reading& reading) {
  const bool is_matrix = sought == Sought::matrix;
  if (is_matrix && values.empty()) text.lines().stream().fail("it holds no numbers");
  if (cols == 1) return;
  const DenseTable<T> table(values, cols, text);
  const bool is_declared = reading.options.read.table == TableKind::dense;
  if (!is_declared && sought != Sought::vectors) table.refuse_coordinates();
  if (!is_declared && is_matrix) table.refuse_node_pairs();
  if (is_matrix) table.refuse_column_numbers();
  // A named column belongs to a table, but may still be no part of a matrix or a vector.
  const bool is_named = !is_matrix && reading.keeps_shape && text.layout().has_names;
  if (!is_named && !(is_declared && std::ssize(values) == cols * cols)) table.refuse_row_numbers();
}

TableUse use_of(TableKind kind, Sought sought) {
  if (kind != TableKind::automatic && kind != TableKind::dense) return TableUse::indices;
  return sought == Sought::matrix ? TableUse::matrix : TableUse::vectors;
}

}  // namespace

std::optional<IndexColumns> named_index_columns(const TableLayout& layout, std::int64_t width) {
  const auto place_of = [&](std::initializer_list<std::string_view> stems) {
    const auto has_stem = [&](std::string_view name) {
      return std::ranges::count(stems, name.substr(0, name.find_first_of(" _."))) > 0;
    };
    return std::ranges::find_if(layout.names, has_stem) - layout.names.begin();
  };
  const IndexColumns places{
      place_of({"row", "rows", "i", "source", "src", "from"}),
      place_of({"col", "cols", "column", "columns", "j", "target", "dst", "to"})};
  if (std::ssize(layout.names) != width || std::max(places.row, places.column) == width)
    return std::nullopt;
  return places;
}

template <std::floating_point R>
AnyFile<R> read_table(Stream& in, Sought sought, const Reading& reading) {
  const ReadOptions& options = reading.options.read;
  if (sought != Sought::vectors && in.head().empty()) in.fail("the file is empty");
  if (options.table_symmetry != TableSymmetry::automatic &&
      options.table != TableKind::coordinates) {
    in.fail("--table-symmetry, or table_symmetry, is only for --table coordinates");
  }
  const TableUse use = use_of(options.table, sought);
  TableText text(in, use, reading);
  if (use == TableUse::indices || text.layout().has_own_header())
    return read_coordinate_table<R>(text, reading);
  DenseColumns<R> array;
  try {
    array = read_text_columns<R>(text, reading);
  } catch (const ContentError& error) {
    if (sought == Sought::vectors || options.table == TableKind::dense) throw;
    throw ContentError(fmt::format("{}\n{}", error.what(), kFormatsRead));
  }
  std::visit(
      [&](const auto& all) { check_is_dense(std::span(all), array.count, text, sought, reading); },
      array.values);
  return array;
}

template AnyFile<float> read_table(Stream&, Sought, const Reading&);
template AnyFile<double> read_table(Stream&, Sought, const Reading&);

}  // namespace detail
}  // namespace treadle
