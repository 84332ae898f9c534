// Parses text that has the same number of entries on each line, on all threads, and still names the
// first bad line.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <treadle/core/error.hpp>

#include "io/reading.hpp"
#include "io/text/lines.hpp"
#include "io/text/skipped_lines.hpp"
#include "io/text/words.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {

/// What the rest of a text should hold.
struct Expected {
  std::int64_t most = std::numeric_limits<std::int64_t>::max();  ///< entries
  std::string too_many;                                          ///< the cause, for one more
  std::string_view shape;         ///< ends the cause for a line of another width
  std::int64_t width = 1;         ///< entries on a line
  bool from_spreadsheet = false;  ///< may hold cells that look like comments
  bool blanks_are_cells = false;  ///< so a blank line between entries is refused
};

/// A run of whole lines, and what one thread made of it.
template <class Entry>
struct Piece {
  std::string_view text;
  std::int64_t first = 0;       ///< the number of entries before it, once that is known
  std::int64_t first_line = 0;  ///< its number in the file, likewise
  std::int64_t lines = 0;       ///< parsed without fault
  bool skips_lines = false;
  std::vector<Entry> entries;
  std::optional<std::string> fault;

  template <class Parse>
  void parse(const Expected& expected, const Parse& parse_entry) {
    // Locals, so that the loop keeps them in registers and off its neighbours' cache lines.
    std::vector<Entry> found = std::move(entries);
    found.clear();
    fault.reset();
    skips_lines = false;
    std::int64_t line = 0;
    std::int64_t number = first;
    try {
      for (Words words(text); !words.at_text_end(); words.skip_line(), ++line) {
        std::int64_t column = 0;
        for (; !words.at_line_end(); ++column) {
          if (column == expected.width) {
            throw Error(fmt::format("'{}' is one word too many: {}", printable(words.word("")),
                                    expected.shape));
          }
          if (number == expected.most) throw Error(expected.too_many);
          found.push_back(parse_entry(words, number++));
        }
        if (words.at_comment() && expected.from_spreadsheet) {
          const auto place = column == 0 ? CommentPlace::own_line : CommentPlace::after_number;
          if (const auto cause = objection_to_comment(words.rest(), place)) throw Error(*cause);
        }
        if (column == 0) {
          skips_lines = true;
        } else if (column < expected.width) {
          throw Error(fmt::format("the line ends before value {}: {}", column + 1, expected.shape));
        }
      }
    } catch (const Error& error) {
      fault = error.what();
    }
    lines = line;
    entries = std::move(found);
  }

  /// Calls `visit(kind, line)` for each line that was parsed.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    Words words(text);
    for (std::int64_t line = first_line; line < first_line + lines; ++line) {
      if (!skips_lines || !words.at_line_end()) {
        visit(LineKind::entry, line);
      } else {
        visit(words.at_comment() ? LineKind::comment : LineKind::blank, line);
      }
      if (skips_lines) words.skip_line();
    }
  }
};

/// Cuts a batch into the first so many of `pieces`, which keep their memory from batch to batch.
template <class Entry>
std::span<Piece<Entry>> cut(std::string_view batch, std::vector<Piece<Entry>>& pieces) {
  std::size_t count = 0;
  for (; !batch.empty(); ++count) {
    if (count == pieces.size()) pieces.emplace_back();
    const std::size_t size =
        batch.find('\n', std::min(io_tuning::kTextPieceBytes, std::ssize(batch)) - 1) + 1;
    pieces[count].text = batch.substr(0, size);
    pieces[count].first = 0;
    batch.remove_prefix(size);
  }
  return std::span(pieces).first(count);
}

/// Makes entries of the remaining lines, a batch of lines at a time.
template <class Entry>
class EntryReader {
 public:
  EntryReader(Lines& lines, Expected expected, const Reading& reading)
      : lines_(lines), expected_(std::move(expected)), reading_(reading) {}

  const Stream& stream() const { return lines_.stream(); }
  /// The entries read so far.
  std::int64_t count() const { return count_; }

  /// The next batch, made with `parse_entry(words, entries_before)`. It is empty at the end.
  ///
  /// A thread cannot know how many entries precede its piece, so `entries_before` is only for
  /// messages: a piece at fault is parsed again with the right count.
  template <class Parse>
  std::span<const Piece<Entry>> next(const Parse& parse_entry) {
    const std::string_view batch = lines_.batch();
    if (batch.empty()) return {};
    const std::span pieces = cut(batch, storage_);
    const Team team = reading_.team.sized_for(io_tuning::kParseCyclesPerByte * std::ssize(batch));
    team.for_each(1 + std::ssize(pieces), [&](std::int64_t job) {
      if (job == 0) {
        lines_.read_ahead();
      } else {
        pieces[job - 1].parse(expected_, parse_entry);
      }
    });

    std::int64_t line = lines_.number();
    for (Piece<Entry>& piece : pieces) {
      piece.first = count_;
      piece.first_line = line + 1;
      count_ += std::ssize(piece.entries);
      if (piece.fault || count_ > expected_.most) piece.parse(expected_, parse_entry);
      if (expected_.blanks_are_cells) check_blank_lines(piece);
      line += piece.lines;
      if (piece.fault) lines_.stream().fail(line + 1, *piece.fault);
    }
    lines_.finish_batch(line);
    reading_.report_progress();
    return pieces;
  }

 private:
  void check_blank_lines(const Piece<Entry>& piece) {
    const auto note = [&](LineKind kind, std::int64_t line) {
      blank_lines_.note(kind, line, lines_.stream());
    };
    if (piece.skips_lines) {
      piece.for_each_line(note);
    } else if (piece.lines > 0) {
      note(LineKind::entry, piece.first_line);  // the others would change nothing
    }
  }

  Lines& lines_;
  Expected expected_;
  const Reading& reading_;
  std::vector<Piece<Entry>> storage_;
  std::int64_t count_ = 0;
  BlankLines blank_lines_;
};

/// Hands each batch to `keep(pieces)`, and returns the number of entries.
template <class Entry, class Parse, class Keep>
std::int64_t read_entries(Lines& lines, const Expected& expected, const Reading& reading,
                          const Parse& parse_entry, const Keep& keep) {
  EntryReader<Entry> reader(lines, expected, reading);
  for (auto batch = reader.next(parse_entry); !batch.empty(); batch = reader.next(parse_entry)) {
    keep(batch);
  }
  return reader.count();
}

/// Appends the entries to `values`.
template <class T, class Parse>
void read_values(Lines& lines, const Expected& expected, const Reading& reading,
                 const Parse& parse_value, std::vector<T>& values) {
  read_entries<T>(lines, expected, reading, parse_value, [&](std::span<const Piece<T>> pieces) {
    for (const Piece<T>& piece : pieces) {
      values.insert(values.end(), piece.entries.begin(), piece.entries.end());
    }
  });
}

}  // namespace treadle::detail
