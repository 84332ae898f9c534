#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace treadle::cli {

/// What a command has to say on standard output: lines for people, and fields for programs.
class Summary {
 public:
  using Plain = std::variant<bool, std::int64_t, double, std::string>;
  using Record = std::vector<std::pair<std::string, Plain>>;
  using Value = std::variant<Plain, std::vector<std::string>, Record, std::vector<Record>>;

  void line(std::string_view label, std::string_view text);
  /// Wrapped to the terminal, with every line indented as far as the first is by `lead`. Empty text
  /// adds nothing.
  void paragraph(std::string_view label, std::string_view lead, std::string_view text);
  void field(std::string_view key, Value value);

  const std::string& text() const { return text_; }
  /// Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite become null.
  std::string json() const;

 private:
  std::string text_;
  std::vector<std::pair<std::string, Value>> fields_;
};

/// 1,234,567
std::string count_text(std::int64_t count);
/// "1 thread", "2,000 iterations"
std::string count_text(std::int64_t count, std::string_view noun);
/// 12.3 ms
std::string seconds_text(double seconds);
/// 12.3 MB
std::string bytes_text(std::int64_t bytes);

}  // namespace treadle::cli
