#include "io/columns/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/exact_integers.hpp"
#include "io/formats/market.hpp"
#include "io/formats/market_header.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/petsc.hpp"
#include "io/text/entries.hpp"
#include "io/text/table_text.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kNoComplex = "complex numbers cannot be scanned";

Cell integer_cell(std::int64_t value) {
  return {static_cast<double>(value), value, Cell::Spelling::integer};
}

Cell real_cell(double value) {
  return {value, 0, Cell::Spelling::real};
}

Cell parse_cell(Words& words) {
  const Words start = words;
  std::string_view word = words.word("value");
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::int64_t integer = 0;
  const auto [after, fault] = std::from_chars(word.data(), word.data() + word.size(), integer);
  const bool whole = fault != std::errc::invalid_argument && after == word.data() + word.size();
  if (whole && fault == std::errc()) return integer_cell(integer);
  return {Words(start).real<double>("value"), 0,
          whole ? Cell::Spelling::huge_integer : Cell::Spelling::real};
}

Cell parse_market_cell(Words& words, Field field) {
  if (field == Field::pattern) return integer_cell(1);
  if (field == Field::real) return real_cell(words.real<double>("value"));
  const Words start = words;
  const Cell cell = parse_cell(words);
  if (cell.spelling != Cell::Spelling::real) return cell;
  const std::string_view word = Words(start).word("value");
  if (std::abs(parse_whole(word)) < kExactBelow) {
    return integer_cell(static_cast<std::int64_t>(cell.real));
  }
  throw Error(fmt::format("write {} in digits alone, to keep it exact", printable(word)));
}

/// Calls `keep(entry, line)` for each entry of the next batch, and returns false at the end.
template <class Entry, class Parse, class Keep>
bool read_with_lines(EntryReader<Entry>& reader, const Parse& parse, const Keep& keep) {
  const auto pieces = reader.next(parse);
  for (const Piece<Entry>& piece : pieces) {
    auto entry = piece.entries.begin();
    piece.for_each_line([&](LineKind kind, std::int64_t line) {
      if (kind == LineKind::entry) keep(*entry++, line);
    });
  }
  return !pieces.empty();
}

/// Also those of a PETSc Vec, which are laid out alike.
class NpyCells final : public Cells {
 public:
  NpyCells(Stream& in, NpyHeader header) : in_(in), header_(std::move(header)) {
    check_is_vector(in, header_);
    if (header_.kind == 'c') in.fail(kNoComplex);
  }

  std::optional<ColumnShape> shape() const override {
    const auto real = header_.width == sizeof(float) ? NumberType::single : NumberType::real;
    return ColumnShape{header_.elements, header_.kind == 'f' ? real : NumberType::integer};
  }

  bool read(std::vector<Cell>& cells) override {
    if (done_ == header_.elements) return false;
    const bool integers = std::string_view("biu").find(header_.kind) != std::string_view::npos;
    integers ? read_as(cells, integer_cell) : read_as(cells, real_cell);
    return true;
  }

  [[noreturn]] void fail(std::int64_t place, std::string_view cause) const override {
    in_.fail(fmt::format("value {}: {}", place, cause));
  }

 private:
  template <class T>
  void read_as(std::vector<Cell>& cells, Cell (*cell_of)(T)) {
    Buffer<T> values(std::min(io_tuning::kCellsAtOnce, header_.elements - done_));
    read_npy_part(in_, header_, done_, std::span<T>(values));
    for (const T value : values) cells.emplace_back(cell_of(value)).place = ++done_;
  }

  Stream& in_;
  NpyHeader header_;
  std::int64_t done_ = 0;
};

class PlainCells final : public Cells {
 public:
  PlainCells(Stream& in, const Reading& reading)
      : text_(in, TableUse::vectors, reading),
        reader_(text_.lines(), text_.expecting("a column has one number a line"), reading) {}

  std::optional<ColumnShape> shape() const override { return std::nullopt; }

  bool read(std::vector<Cell>& cells) override {
    return read_with_lines(
        reader_, [](Words& words, std::int64_t) { return parse_cell(words); },
        [&](const Cell& cell, std::int64_t line) { cells.emplace_back(cell).place = line; });
  }

  [[noreturn]] void fail(std::int64_t place, std::string_view cause) const override {
    reader_.stream().fail(place, cause);
  }

 private:
  TableText text_;
  EntryReader<Cell> reader_;
};

class MarketCells final : public Cells {
 public:
  MarketCells(Stream& in, const Reading& reading)
      : lines_(in, reading.team.size()),
        header_(read_market_header(lines_, reading)),
        reader_(lines_, expected_entries(header_), reading) {
    if (header_.field == Field::complex) lines_.fail(kNoComplex);
    if (header_.rows != 1 && header_.cols != 1) {
      lines_.fail(fmt::format("a column of numbers is needed, but this is a {} x {} matrix",
                              header_.rows, header_.cols));
    }
    if (header_.is_array) return;
    // Coordinates come in any order, so they have to be held.
    const double bytes = 2.0 * sizeof(Entry) * static_cast<double>(header_.entries);
    if (const auto cause = objection_to_memory(bytes)) lines_.fail(*cause);
    while (read_entries([&](const Entry& entry) { entries_.push_back(entry); })) continue;
    std::ranges::stable_sort(entries_, {}, &Entry::index);
  }

  std::optional<ColumnShape> shape() const override {
    return ColumnShape{length(),
                       header_.field == Field::real ? NumberType::real : NumberType::integer};
  }

  bool read(std::vector<Cell>& cells) override {
    if (header_.is_array) return read_entries([&](const Entry& e) { cells.push_back(e.cell); });
    const std::int64_t end = std::min(length(), done_ + io_tuning::kCellsAtOnce);
    if (done_ == end) return false;
    for (; done_ < end; ++done_) {
      Cell& sum = cells.emplace_back(header_.field == Field::real ? real_cell(0) : integer_cell(0));
      for (; used_ < entries_.size() && entries_[used_].index == done_; ++used_) {
        add(entries_[used_].cell, sum);
      }
    }
    return true;
  }

  [[noreturn]] void fail(std::int64_t place, std::string_view cause) const override {
    lines_.stream().fail(place, cause);
  }

 private:
  struct Entry {
    std::int64_t index = 0;
    Cell cell;
  };

  void add(const Cell& cell, Cell& sum) const {
    if (std::isinf(sum.real + cell.real) && std::isfinite(sum.real) && std::isfinite(cell.real)) {
      fail(cell.place, "the sum of the repeated entries overflows double precision");
    }
    sum.real += cell.real;
    sum.place = cell.place;
    if (__builtin_add_overflow(sum.integer, cell.integer, &sum.integer) ||
        cell.spelling == Cell::Spelling::huge_integer) {
      sum.spelling = Cell::Spelling::huge_integer;
    }
  }

  std::int64_t length() const { return header_.rows * header_.cols; }

  template <class Keep>
  bool read_entries(const Keep& keep) {
    const auto parse = [this](Words& words, std::int64_t) {
      const int base = header_.index_base;
      std::int64_t index = header_.is_array ? 0 : words.index(header_.rows, "row", base);
      if (!header_.is_array && !header_.is_vector)
        index += words.index(header_.cols, "column", base);
      return Entry{index, parse_market_cell(words, header_.field)};
    };
    const bool more = read_with_lines(reader_, parse, [&](Entry entry, std::int64_t line) {
      entry.cell.place = line;
      keep(entry);
    });
    if (!more) check_entry_count(lines_, header_, reader_.count());
    return more;
  }

  Lines lines_;
  MarketHeader header_;
  EntryReader<Entry> reader_;
  std::vector<Entry> entries_;
  std::size_t used_ = 0;   // of `entries_`
  std::int64_t done_ = 0;  // cells made from them
};

}  // namespace

std::unique_ptr<Cells> cells_of(Stream& in, const Reading& reading) {
  if (in.head().starts_with(kNpySignature))
    return std::make_unique<NpyCells>(in, read_npy_header(in));
  if (looks_like_petsc(in.head()))
    return std::make_unique<NpyCells>(in, read_petsc_vec_header(in, reading));
  if (looks_like_market(in.head())) return std::make_unique<MarketCells>(in, reading);
  return std::make_unique<PlainCells>(in, reading);
}

}  // namespace treadle::detail
