#include "io/formats/market_header.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "io/formats/market.hpp"
#include "io/text/counts.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

constexpr std::string_view kBanner = "matrixmarket";

std::optional<Field> field_named(std::string_view word) {
  if (word == "double") return Field::real;
  if (word == "unsigned-integer") return Field::integer;
  for (const Field field : {Field::real, Field::integer, Field::complex, Field::pattern}) {
    if (word == name_of(field)) return field;
  }
  return std::nullopt;
}

std::optional<StoredSymmetry> symmetry_named(std::string_view word) {
  using enum StoredSymmetry;
  for (const StoredSymmetry symmetry : {general, symmetric, skew, hermitian}) {
    if (word == name_of(symmetry)) return symmetry;
  }
  return std::nullopt;
}

/// The words that follow %%MatrixMarket, on the first line that is not blank.
std::vector<std::string> read_banner_words(Lines& lines, const Reading& reading) {
  std::optional<std::string_view> line = lines.next();
  while (line && line->find_first_not_of(" \t\r\n") == std::string_view::npos) line = lines.next();
  if (!line) lines.stream().fail("the file is empty");

  const std::size_t start = line->find_first_not_of("% \t");
  std::vector<std::string> words = lower_case_words(line->substr(start));
  if (words.empty() || words.front() != kBanner) {
    lines.fail(fmt::format(
        "no %%MatrixMarket banner, such as '%%MatrixMarket matrix coordinate real general'\n{}",
        kFormatsRead));
  }
  if (!line->substr(0, start).ends_with("%%")) {
    reading.warn(lines.stream(), "its banner should start with %%MatrixMarket");
  }
  words.erase(words.begin());
  return words;
}

MarketHeader read_banner(Lines& lines, const Reading& reading) {
  const std::vector<std::string> words = read_banner_words(lines, reading);
  auto word = words.begin();
  const auto next = [&] { return word == words.end() ? std::string_view() : *word; };
  const auto is_second_of = [&](std::string_view first, std::string_view second) {
    if (next() != first && next() != second) {
      lines.fail(fmt::format("the banner has '{}' where '{}' or '{}' belongs", printable(next()),
                             first, second));
    }
    return *word++ == second;
  };
  MarketHeader header;
  header.is_vector = is_second_of("matrix", "vector");
  header.is_array = is_second_of("coordinate", "array");
  const std::optional<Field> field = field_named(next());
  if (field) ++word;
  const std::optional<StoredSymmetry> symmetry = symmetry_named(next());
  if (symmetry) ++word;
  if (word != words.end()) {
    lines.fail(fmt::format(
        "unexpected '{}' in the banner, which ends in a field (real, integer, complex or pattern) "
        "and a symmetry (general, symmetric, skew-symmetric or hermitian)",
        printable(*word)));
  }
  if (!field) reading.warn(lines.stream(), "its banner names no field, so it is read as real");
  if (!symmetry) {
    reading.warn(lines.stream(), "its banner names no symmetry, so it is read as general");
  }
  header.field = field.value_or(Field::real);
  header.names_symmetry = symmetry.has_value();
  header.symmetry = symmetry.value_or(StoredSymmetry::general);
  if (header.is_array && header.field == Field::pattern) {
    lines.fail("an array lists values, so its field cannot be pattern");
  }
  return header;
}

std::string_view size_line_of(const MarketHeader& header) {
  if (header.is_vector) return header.is_array ? "the length" : "length and entry count";
  return header.is_array ? "rows and columns" : "rows, columns and entry count";
}

std::int64_t values_in_array(const MarketHeader& header) {
  if (header.symmetry == StoredSymmetry::general) return header.rows * header.cols;
  const std::int64_t side = header.rows - header.first_row(0);
  return side * (side + 1) / 2;
}

void read_sizes(Lines& lines, MarketHeader& header) {
  if (!lines.peek_content()) lines.fail("the file ends early, before its size line");
  const std::vector<std::string> words = lower_case_words(lines.next().value_or("\n"));
  if (words.size() != (header.is_vector ? 1U : 2U) + (header.is_array ? 0U : 1U)) {
    lines.fail(fmt::format("the size line needs {}", size_line_of(header)));
  }
  header.rows = parse_count(words[0], kRowCount, lines);
  if (!header.is_vector) header.cols = parse_count(words[1], kColumnCount, lines);
  check_square(header.symmetry, header.rows, header.cols, lines);
  header.entries =
      header.is_array ? values_in_array(header) : parse_count(words.back(), kEntryCount, lines);

  constexpr int kShortestLine = 2;
  check_file_holds(static_cast<double>(header.entries), "entries", kShortestLine, lines);
}

}  // namespace

// Anywhere in the head, so that a misplaced banner is never skipped as a comment.
bool looks_like_market(std::string_view head) {
  return lower_case(head).find(kBanner) != std::string::npos;
}

MarketHeader read_market_header(Lines& lines, const Reading& reading) {
  MarketHeader header = read_banner(lines, reading);
  read_sizes(lines, header);
  if (reading.options.read.index_base == IndexBase::zero) header.index_base = 0;
  return header;
}

Expected expected_entries(const MarketHeader& header) {
  std::string_view shape = "a line holds one entry, and the banner does not say complex";
  if (header.field == Field::pattern) shape = "the banner says pattern, which has no values";
  if (header.field == Field::complex) shape = "a line holds one entry, with two parts";
  return {header.entries, fmt::format("more entries than the {} declared", header.entries), shape};
}

void check_entry_count(const Lines& lines, const MarketHeader& header, std::int64_t found) {
  if (found == header.entries) return;
  lines.fail(
      fmt::format("the file ends early: {} entries declared, {} found", header.entries, found));
}

}  // namespace treadle::detail
