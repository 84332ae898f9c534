#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <treadle/core/error.hpp>

namespace treadle::detail {

/// What a stream holds cannot be used. Not a failure to read it, or one of a caller's callback.
class ContentError : public Error {
 public:
  using Error::Error;
};

/// The bytes of a file or of an archive's member, read once from start to end.
class Stream {
 public:
  /// Fills the start of its argument and returns how many bytes that was: 0 only at the end.
  using Source = std::function<std::int64_t(std::span<char>)>;
  /// The same from any position, for a file that allows it.
  using SourceAt = std::function<std::int64_t(std::int64_t position, std::span<char>)>;

  Stream(std::string name, std::optional<std::int64_t> size, Source source,
         SourceAt source_at = nullptr);

  const std::string& name() const { return name_; }
  /// Unknown for pipes and compressed files.
  std::optional<std::int64_t> size() const { return size_; }

  /// The next bytes, by default enough to recognise a format. `read` yields them again.
  std::string_view head(std::int64_t bytes = 1024);

  /// Up to `bytes` that lie `distance` ahead. Those before them are held, if there is no other way.
  std::string peek(std::int64_t distance, std::int64_t bytes);

  /// Returns the number of bytes read, which falls short of `into` only at the end.
  std::int64_t read(std::span<char> into);

  bool is_seekable() const { return source_at_ != nullptr; }
  /// For a seekable stream, from any thread. It does not move the stream on.
  std::int64_t read_at(std::int64_t position, std::span<char> into) const {
    return source_at_(position, into);
  }

  /// Reads on to the end, where a compressed file keeps its checksum.
  void drain();

  /// Throws a ContentError that starts with the name.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(std::int64_t line, std::string_view cause) const;

  /// For a row that has been given a line for each value: blames that row, and the value.
  void count_lines_as_values_of(std::int64_t line) { row_line_ = line; }

 private:
  std::int64_t fill(std::span<char> into);

  std::string name_;
  std::optional<std::int64_t> size_;
  Source source_;
  SourceAt source_at_;
  std::int64_t position_ = 0;
  std::string ahead_;
  std::size_t used_ = 0;  // of `ahead_`
  std::optional<std::int64_t> row_line_;
};

/// Text from a file, made fit for a message: short, and with unprintable bytes spelled \xNN.
std::string printable(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace treadle::detail
