#include "io/bytes/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <treadle/core/error.hpp>

namespace treadle::detail {

Stream::Stream(std::string name, std::optional<std::int64_t> size, Source source)
    : name_(std::move(name)), size_(size), source_(std::move(source)) {}

std::string_view Stream::head() {
  constexpr std::size_t kHeadBytes = 1024;
  std::string head(kHeadBytes, '\0');
  head.resize(read(head));
  head_ = std::move(head);
  return head_;
}

std::int64_t Stream::read(std::span<char> into) {
  auto filled = static_cast<std::int64_t>(head_.copy(into.data(), into.size()));
  head_.erase(0, filled);
  while (filled < std::ssize(into) && source_) {
    const std::int64_t more = source_(into.subspan(filled));
    if (more == 0) source_ = nullptr;
    filled += more;
  }
  return filled;
}

void Stream::drain() {
  constexpr std::size_t kStepBytes = 1 << 14;
  std::string scratch(kStepBytes, '\0');
  while (source_) read(scratch);
}

void Stream::fail(std::string_view cause) const {
  throw Error(fmt::format("{}: {}", name_, cause));
}

void Stream::fail(std::int64_t line, std::string_view cause) const {
  throw Error(fmt::format("{}, line {}: {}", name_, line, cause));
}

std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string shown;
  for (const char c : text.substr(0, kLongest)) {
    if (c >= ' ' && c <= '~') {
      shown += c;
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return text.size() > kLongest ? shown + "..." : shown;
}

// Not std::tolower, which follows the locale.
std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace treadle::detail
