#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace treadle::detail {

/// The bytes of a file or of an archive's member, read once from start to end.
class Stream {
 public:
  /// Fills the start of its argument and returns how many bytes that was: 0 only at the end.
  using Source = std::function<std::int64_t(std::span<char>)>;

  Stream(std::string name, std::optional<std::int64_t> size, Source source);

  const std::string& name() const { return name_; }
  /// Unknown for pipes and compressed files.
  std::optional<std::int64_t> size() const { return size_; }

  /// The first bytes, enough to recognise a format. Call it before `read`, which yields them again.
  std::string_view head();

  /// Returns the number of bytes read, which falls short of `into` only at the end.
  std::int64_t read(std::span<char> into);

  /// Reads on to the end, where a compressed file keeps its checksum.
  void drain();

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(std::int64_t line, std::string_view cause) const;

 private:
  std::string name_;
  std::optional<std::int64_t> size_;
  Source source_;
  std::string head_;
};

/// Text from a file, made fit for a message: short, and with unprintable bytes spelled \xNN.
std::string printable(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace treadle::detail
