#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <treadle/core/buffer.hpp>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// '\r' if the first lines end with that alone, and otherwise '\n'.
char line_end_of(Stream& in);

/// Text as batches of whole lines, each line with its '\n'. Two batches are held: the next can be
/// read while other threads parse this one.
class Lines {
 public:
  /// `lines_before` is for a stream that starts in the middle of a file.
  Lines(Stream& in, int threads, std::int64_t lines_before = 0);

  Stream& stream() const { return in_; }
  /// The number of the last line consumed.
  std::int64_t number() const { return number_; }

  /// The next line that holds more than blanks and a comment, which is not consumed.
  std::optional<std::string_view> peek_content();
  /// Consumes a line.
  std::optional<std::string_view> next();

  /// Whether the last line consumed ended with the file, and not with a line end.
  bool broke_off() const { return lacks_last_end_ && batch_.empty() && !ahead_; }

  /// What is left of this batch. It is empty only at the end of the text.
  std::string_view batch();
  /// Reads the next batch, and leaves this one in place.
  void read_ahead();
  /// Consumes the rest of this batch, whose last line has the given number.
  void finish_batch(std::int64_t last_line);

  /// Blames the last line consumed.
  [[noreturn]] void fail(std::string_view cause) const { in_.fail(number_, cause); }

 private:
  Stream& in_;
  bool ends_lines_with_cr_;
  bool lacks_last_end_ = false;
  Buffer<char> current_;
  Buffer<char> spare_;
  std::string_view batch_;                 // in `current_`
  std::optional<std::string_view> ahead_;  // in `spare_`
  std::string_view unfinished_;            // the start of the line after those
  std::int64_t number_;
};

}  // namespace treadle::detail
