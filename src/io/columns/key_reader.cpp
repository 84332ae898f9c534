#include "io/columns/key_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "io/columns/cells.hpp"
#include "io/formats/market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/petsc.hpp"
#include "io/text/lines.hpp"
#include "io/text/skipped_lines.hpp"
#include "io/text/words.hpp"

namespace treadle::detail {
namespace {

// Each source returns the bytes of its next key, which last until it is called again.
using Key = std::optional<std::string_view>;

auto keys_in_text(Stream& in, Gaps& gaps) {
  return [lines = std::make_shared<Lines>(in, 1), &gaps, blanks = BlankLines()]() mutable -> Key {
    while (const auto line = lines->next()) {
      const std::string_view key = trimmed(*line);
      if (const auto cause = objection_to_comment(key, CommentPlace::among_keys))
        lines->fail(*cause);
      // "# shops" is a comment, but "#1" and "#ff0000" are keys.
      LineKind kind = key.empty() ? LineKind::blank : LineKind::comment;
      if (!trimmed(key.substr(0, key.find_first_of(" \t\r")), "#%").empty()) kind = LineKind::entry;
      blanks.note(kind, lines->number(), lines->stream());
      if (kind != LineKind::entry) continue;
      gaps.note(lines->number());
      return key;
    }
    return std::nullopt;
  };
}

auto keys_in_npy(Stream& in) {
  constexpr std::int64_t kLongestKey = 1 << 20;
  const NpyHeader header = read_npy_header(in);
  check_is_vector(in, header);
  if (header.width < 1 || header.width > kLongestKey) in.fail("a key must have 1 byte to 1 MiB");
  return [&in, header, bytes = std::string(), done = std::int64_t{0}]() mutable -> Key {
    if (done == header.elements) return std::nullopt;
    const std::int64_t at_once = kLongestKey / header.width;
    if (done % at_once == 0) {
      bytes.resize(std::min(at_once, header.elements - done) * header.width);
      read_npy_bytes(in, header, done, bytes);
    }
    return std::string_view(bytes).substr(done++ % at_once * header.width, header.width);
  };
}

auto keys_in_cells(Stream& in, const Reading& reading) {
  return [source = std::shared_ptr(cells_of(in, reading)), cells = std::vector<Cell>(),
          used = std::size_t{0}]() mutable -> Key {
    for (; used == cells.size(); used = 0) {
      cells.clear();
      if (!source->read(cells)) return std::nullopt;
    }
    const Cell& cell = cells[used++];
    if (cell.spelling == Cell::Spelling::huge_integer) {
      source->fail(cell.place, "the key overflows 64-bit integers");
    }
    const bool whole = cell.spelling == Cell::Spelling::integer;
    const void* const bytes = whole ? static_cast<const void*>(&cell.integer) : &cell.real;
    return std::string_view(static_cast<const char*>(bytes), sizeof(double));
  };
}

}  // namespace

KeyReader::KeyReader(const std::filesystem::path& path, const ReadOptions& options)
    : file_(path, options) {
  Stream& in = file_.stream();
  if (in.head().starts_with(kNpySignature)) {
    next_ = keys_in_npy(in);
  } else if (looks_like_market(in.head()) || looks_like_petsc(in.head())) {
    next_ = keys_in_cells(in, file_.reading());
  } else {
    next_ = keys_in_text(in, gaps_);
  }
}

void KeyReader::mark_changes(std::span<std::uint8_t> heads) {
  for (std::uint8_t& head : heads) {
    const Key key = next_();
    if (!key) file_.stream().fail(fmt::format("it has {} keys, but there are more values", count_));
    head = count_++ == 0 || *key != last_ ? 1 : 0;
    if (head != 0) last_ = *key;
  }
}

void KeyReader::finish(const Gaps& among_values) {
  if (next_())
    file_.stream().fail(fmt::format(
        "it has more keys than the {} values; if it has a header, put '# ' before that", count_));
  if (gaps_.clash_with(among_values)) {
    file_.stream().fail(
        "it has blank lines or comments in other rows than the values have, so the two may not "
        "line up; fill those rows or remove them");
  }
  file_.finish();
}

}  // namespace treadle::detail
