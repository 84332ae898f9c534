// A C file as bytes, and places in it.
#pragma once

#include <compare>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace treadle::loops {

/// The bytes from `begin` up to `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Span&) const = default;
};

/// Both count from 1, and columns count bytes, as a compiler's do.
struct Place {
  int line = 0;
  int column = 0;

  bool operator==(const Place&) const = default;
};

struct Source {
  static Source read(const std::filesystem::path& path);

  std::string_view operator[](Span span) const {
    return std::string_view(text).substr(span.begin, span.end - span.begin);
  }
  Place place_of(std::size_t offset) const;
  /// The blanks that begin the line of `offset`.
  std::string_view indentation_at(std::size_t offset) const;
  /// What ends the line of `offset`.
  std::string_view line_ending_at(std::size_t offset) const;

  std::string name;
  std::string text;
};

/// Thrown at code that must stay as it is.
struct Refusal {
  std::size_t offset = 0;
  std::string reason;
};

}  // namespace treadle::loops
