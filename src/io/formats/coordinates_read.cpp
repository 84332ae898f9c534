#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/formats/coordinates.hpp"
#include "io/formats/edges.hpp"
#include "io/formats/table.hpp"
#include "io/text/values.hpp"
#include "io/triangle.hpp"

namespace treadle::detail {
namespace {

/// What follows the two indices of each line.
enum class Tail : std::uint8_t { nothing, value, two_parts, attributes };

/// What the options, the header and the first line say of a table.
struct Listing {
  TableKind kind;
  TableSymmetry symmetry;
  IndexBase base;
  Tail tail = Tail::nothing;

  bool is_graph() const { return kind != TableKind::coordinates; }
  int first_index() const { return base == IndexBase::one ? 1 : 0; }
};

Listing listing_of(TableText& text, const ReadOptions& options) {
  const Stream& in = text.lines().stream();
  Listing listing{options.table, options.table_symmetry, options.index_base};
  if (text.layout().has_own_header()) {
    if (listing.kind == TableKind::dense || listing.base == IndexBase::zero)
      in.fail("its header says that it holds coordinates from 1, but the options say otherwise");
    listing.base = IndexBase::one;
    if (listing.kind == TableKind::automatic) listing.kind = TableKind::coordinates;
    if (listing.symmetry == TableSymmetry::automatic) listing.symmetry = TableSymmetry::general;
  }
  const std::vector<std::string>& row = text.first_row();
  const std::int64_t width = std::ssize(row);
  if (row.empty()) in.fail("it holds no numbers");
  if (named_index_columns(text.layout(), width).value_or(IndexColumns{}) != IndexColumns{}) {
    in.fail(
        "its header names the columns in another order; put the row or source first, then the "
        "column or target");
  }
  if (listing.is_graph() && width > 2 && row[2].starts_with('{')) {
    listing.tail = Tail::attributes;
  } else if (width > kMostCoordinateColumns - (listing.is_graph() ? 1 : 0)) {
    in.fail(fmt::format("it has {} columns, but {}\n{}", width,
                        listing.is_graph()
                            ? "an edge is two nodes and at most a weight"
                            : "coordinates are a row, a column and at most two parts of a value",
                        kFormatsRead));
  } else if (width > 2) {
    listing.tail = width == kMostCoordinateColumns ? Tail::two_parts : Tail::value;
  }
  const std::vector<std::string>& names = text.layout().names;
  if (listing.tail == Tail::two_parts && std::ssize(names) == width &&
      !names.back().starts_with("im") && !names.back().ends_with("imag") &&
      !names.back().ends_with("_im")) {
    in.fail(
        "its fourth column would be the imaginary part, but has another name; remove it, or name "
        "it imag");
  }
  return listing;
}

/// The entries, a batch at a time, since neither their number nor their type is known before the
/// end.
template <std::floating_point R>
class ListedEntries {
 public:
  ListedEntries(TableText& text, const Listing& listing, const Reading& reading)
      : in_(text.lines().stream()), tail_(listing.tail), reading_(reading), parser_(reading) {
    const std::string_view row_name = listing.is_graph() ? "node" : "row";
    const std::string_view column_name = listing.is_graph() ? "node" : "column";
    const auto parse = [=, this, base = listing.first_index(),
                        finite_only = reading.options.finite_only](Words& words, std::int64_t) {
      const std::int32_t row = words.index(Words::kAnySize, row_name, base);
      const std::int32_t column = words.index(Words::kAnySize, column_name, base);
      const std::complex<R> value = parse_tail(words);
      if (finite_only && !is_finite(value)) throw Error(not_finite(value, row, column));
      return Entry{row, column, value};
    };
    const std::string shape = fmt::format("the first line has {} words", text.first_row().size());
    count_ = read_entries<Entry>(text.lines(), text.expecting(shape), reading, parse,
                                 [&](auto pieces) { keep(pieces); });
  }

  Field field() const {
    if (tail_ == Tail::two_parts || parser_.has_met_complex()) return Field::complex;
    return tail_ == Tail::value || has_weight_ ? Field::real : Field::pattern;
  }

  /// Call once. The size is left at 0 x 0.
  template <Scalar T>
  Triplets<T> take() {
    const double bytes = static_cast<double>(count_) * (sizeof(T) + 2 * sizeof(std::int32_t));
    if (const auto cause = objection_to_memory(bytes, "the matrix")) in_.fail(*cause);
    Triplets<T> all = room_for<T>(0, 0, count_);
    reading_.team.sized_for(count_).for_each(std::ssize(batches_), [&](std::int64_t b) {
      const Batch batch = std::move(batches_[b]);
      const auto& [rows, cols, is, js, reals] = batch.real;
      for (std::int64_t k = 0; k < reals.size(); ++k) {
        const R imaginary = batch.imaginary.empty() ? 0 : batch.imaginary[k];
        set_entry(all, batch.first + k, is[k], js[k], narrowed<T>({reals[k], imaginary}));
      }
    });
    return all;
  }

 private:
  struct Entry {
    std::int32_t row;
    std::int32_t column;
    std::complex<R> value;
  };

  struct Batch {
    std::int64_t first;
    Triplets<R> real;
    Buffer<R> imaginary;  // empty while all values are real
  };

  std::complex<R> parse_tail(Words& words) {
    if (tail_ == Tail::value) return parser_.next(words);
    if (tail_ == Tail::two_parts) return {words.real<R>("value"), words.real<R>("imaginary part")};
    const auto weight = tail_ == Tail::attributes ? weight_in_attributes(words) : std::nullopt;
    if (!weight) return 1;
    if (!has_weight_) has_weight_ = true;
    return parser_.parse(*weight);
  }

  void keep(std::span<const Piece<Entry>> pieces) {
    const std::int64_t first = pieces.front().first;
    const std::int64_t size = pieces.back().first + std::ssize(pieces.back().entries) - first;
    Batch& batch = batches_.emplace_back(
        Batch{first, room_for<R>(0, 0, size), Buffer<R>(field() == Field::complex ? size : 0)});
    reading_.team.for_each(std::ssize(pieces), [&](std::int64_t p) {
      std::int64_t k = pieces[p].first - first;
      for (const Entry& entry : pieces[p].entries) {
        if (!batch.imaginary.empty()) batch.imaginary[k] = entry.value.imag();
        set_entry(batch.real, k++, entry.row, entry.column, entry.value.real());
      }
    });
  }

  const Stream& in_;
  Tail tail_;
  const Reading& reading_;
  ValueParser<R> parser_;
  std::atomic<bool> has_weight_ = false;
  std::vector<Batch> batches_;
  std::int64_t count_ = 0;
};

/// Many programs put "rows columns entries" or "nodes edges" above the entries.
template <Scalar T>
void refuse_size_line(const Triplets<T>& a, const Listing& listing, const Stream& in) {
  const std::int64_t others = a.values.size() - 1;
  if (others == 0) return;
  const std::int64_t last_row = *std::max_element(a.row_indices.begin() + 1, a.row_indices.end());
  const std::int64_t last_column =
      *std::max_element(a.column_indices.begin() + 1, a.column_indices.end());
  const bool counts_entries = listing.tail == Tail::value &&
                              a.values[0] == static_cast<Real<T>>(others) &&
                              a.row_indices[0] >= last_row && a.column_indices[0] >= last_column;
  const bool counts_edges = listing.tail == Tail::nothing &&
                            a.column_indices[0] + listing.first_index() == others &&
                            a.row_indices[0] >= std::max(last_row, last_column);
  if (counts_entries || counts_edges) {
    in.fail(
        "its first line of numbers could be an entry, or the size and the number of entries; "
        "remove it, or move it down to keep it");
  }
}

/// As DataFrame.to_csv writes them unless it is told not to.
template <Scalar T>
void refuse_line_numbers(const Triplets<T>& a, TableText& text) {
  const auto is_whole = [](T value) {
    return std::real(value) == std::trunc(std::abs(std::real(value)));
  };
  const std::vector<std::string>& row = text.first_row();
  if (text.layout().names.empty() && is_numeral(row[0]) && is_numeral(row[2]) &&
      counts_rows<std::int32_t>(a.row_indices) && std::ranges::all_of(a.values, is_whole)) {
    text.lines().stream().fail(
        "its first column could be line numbers or rows; remove it, or add .0 to its first value "
        "to keep it");
  }
}

/// Gives `a` the size of its largest indices. Returns whether a last line "m n 0" has declared it.
template <Scalar T>
bool set_size(Triplets<T>& a, const Listing& listing, const Stream& in) {
  const auto [first_row, last_row] = std::ranges::minmax(a.row_indices);
  const auto [first_column, last_column] = std::ranges::minmax(a.column_indices);
  if (listing.base == IndexBase::automatic && std::min(first_row, first_column) > 0) {
    in.fail(
        "it has no index 0, so it may count from 1 or from 0; say which with --index-base 1 or 0, "
        "or index_base");
  }
  a.rows = last_row + 1;
  a.cols = last_column + 1;
  const std::int64_t last = a.values.size() - 1;
  const bool is_declared = !listing.is_graph() && listing.base == IndexBase::one &&
                           a.values[last] == T{} && a.row_indices[last] == last_row &&
                           a.column_indices[last] == last_column;
  if (is_declared) {
    a.row_indices.truncate(last);
    a.column_indices.truncate(last);
    a.values.truncate(last);
  }
  return is_declared;
}

/// One stray index can ask for gigabytes.
void check_order(std::int64_t rows, std::int64_t cols, const Listing& listing, const Stream& in) {
  // An offset and a counter for a row or a column. An undirected graph is held three times.
  const double bytes_each =
      sizeof(std::int64_t) * (listing.kind == TableKind::undirected_edges ? 4 : 2);
  const std::string what = fmt::format("its largest indices make it {} x {}, which", rows, cols);
  if (const auto cause =
          objection_to_memory(bytes_each * static_cast<double>(std::max(rows, cols)), what))
    in.fail(*cause);
}

StoredSymmetry stored_symmetry(TableSymmetry symmetry) {
  if (symmetry == TableSymmetry::symmetric) return StoredSymmetry::symmetric;
  if (symmetry == TableSymmetry::skew) return StoredSymmetry::skew;
  return symmetry == TableSymmetry::hermitian ? StoredSymmetry::hermitian : StoredSymmetry::general;
}

template <Scalar T>
Csr<T> graph_of(Triplets<T> edges, const Listing& listing, const Stream& in,
                const Reading& reading) {
  const std::int64_t lines = edges.values.size();
  Csr<T> listed = whole_matrix(std::move(edges), StoredSymmetry::general, in, reading);
  if (listed.nonzeros() < lines) reading.warn(in, "it repeats edges, whose weights are summed");
  if (listing.kind == TableKind::directed_edges) return listed;
  return undirected(listed, listing.first_index(), in, reading.team);
}

template <Scalar T>
Csr<T> matrix_of(Triplets<T> a, const Listing& listing, TableText& text, const Reading& reading) {
  const Stream& in = text.lines().stream();
  if (!text.layout().has_own_header()) refuse_size_line(a, listing, in);
  if (listing.tail == Tail::two_parts) refuse_line_numbers(a, text);
  const bool is_sized = set_size(a, listing, in);
  const bool may_be_square = a.rows == a.cols || !is_sized;
  const StoredSymmetry symmetry = stored_symmetry(listing.symmetry);
  if (listing.is_graph() || symmetry != StoredSymmetry::general) {
    if (!may_be_square)
      in.fail(fmt::format("a {} matrix must be square, not {} x {}", name_of(symmetry), a.rows,
                          a.cols));
    a.rows = a.cols = std::max(a.rows, a.cols);
  }
  check_order(a.rows, a.cols, listing, in);
  if (listing.is_graph()) return graph_of(std::move(a), listing, in, reading);
  if (listing.symmetry == TableSymmetry::automatic && may_be_square &&
      std::min(a.rows, a.cols) > 1 && is_one_triangle(a)) {
    in.fail(
        "it holds one triangle; with --table-symmetry, or table_symmetry, name it symmetric, "
        "skew-symmetric or hermitian "
        "to have the other filled in, or general if it is triangular");
  }
  return whole_matrix(std::move(a), symmetry, in, reading);
}

}  // namespace

template <std::floating_point R>
MatrixFile<R> read_coordinate_table(TableText& text, const Reading& reading) {
  const Listing listing = listing_of(text, reading.options.read);
  ListedEntries<R> entries(text, listing, reading);
  const bool is_undirected = listing.kind == TableKind::undirected_edges;
  MatrixFile<R> file{.field = name_of(entries.field()),
                     .symmetry = name_of(is_undirected ? StoredSymmetry::symmetric
                                                       : stored_symmetry(listing.symmetry))};
  if (reading.yields_complex(text.lines().stream(), entries.field() == Field::complex)) {
    file.csr = matrix_of(entries.template take<std::complex<R>>(), listing, text, reading);
  } else {
    file.csr = matrix_of(entries.template take<R>(), listing, text, reading);
  }
  return file;
}

template MatrixFile<float> read_coordinate_table(TableText&, const Reading&);
template MatrixFile<double> read_coordinate_table(TableText&, const Reading&);

}  // namespace treadle::detail
