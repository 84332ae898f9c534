#include "io/bytes/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/tuning.hpp"

namespace treadle::detail {

Stream::Stream(std::string name, std::optional<std::int64_t> size, Source source,
               SourceAt source_at)
    : name_(std::move(name)),
      size_(size),
      source_(std::move(source)),
      source_at_(std::move(source_at)) {}

std::string_view Stream::head(std::int64_t bytes) {
  ahead_.erase(0, std::exchange(used_, 0));
  while (std::ssize(ahead_) < bytes && source_) {
    const std::int64_t held = std::ssize(ahead_);
    ahead_.resize(std::min(bytes, held + io_tuning::kLookAheadStepBytes));
    ahead_.resize(held + fill(std::span(ahead_).subspan(held)));
  }
  return std::string_view(ahead_).substr(0, bytes);
}

std::string Stream::peek(std::int64_t distance, std::int64_t bytes) {
  if (!is_seekable()) {
    const std::string_view all = head(distance + bytes);
    return std::string(all.substr(std::min(distance, std::ssize(all))));
  }
  std::string found(bytes, '\0');
  found.resize(source_at_(position_ + distance, found));
  return found;
}

std::int64_t Stream::read(std::span<char> into) {
  const std::size_t held = ahead_.copy(into.data(), into.size(), used_);
  used_ += held;
  if (used_ > 0 && used_ == ahead_.size()) {
    std::string().swap(ahead_);
    used_ = 0;
  }
  const std::int64_t filled = static_cast<std::int64_t>(held) + fill(into.subspan(held));
  position_ += filled;
  return filled;
}

std::int64_t Stream::fill(std::span<char> into) {
  std::int64_t filled = 0;
  while (filled < std::ssize(into) && source_) {
    const std::int64_t more = source_(into.subspan(filled));
    if (more == 0) source_ = nullptr;
    filled += more;
  }
  return filled;
}

void Stream::drain() {
  if (is_seekable()) return;
  std::string scratch(io_tuning::kDrainBytes, '\0');
  while (source_) fill(scratch);
}

void Stream::fail(std::string_view cause) const {
  throw ContentError(fmt::format("{}: {}", name_, cause));
}

void Stream::fail(std::int64_t line, std::string_view cause) const {
  if (row_line_ && line >= *row_line_) {
    throw ContentError(
        fmt::format("{}, line {}, value {}: {}", name_, *row_line_, line - *row_line_ + 1, cause));
  }
  throw ContentError(fmt::format("{}, line {}: {}", name_, line, cause));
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
