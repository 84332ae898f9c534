// Options that take a file, a number, a size or a name, and say what is wrong with a bad one.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace treadle::cli {

/// `paths` is a string, or a vector of them if the option may be repeated.
template <class Paths>
CLI::Option* add_file(CLI::App& command, const std::string& flag, Paths& paths,
                      const std::string& help) {
  return command.add_option(flag, paths, help)
      ->allow_extra_args(false)
      ->type_name("FILE")
      ->check([](const std::string& text) { return text.empty() ? "the file name is empty" : ""; });
}

/// CLI11's own conversion would read 010 as eight, and let a NaN through its range check.
template <class Number, class Target>
CLI::Option* add_number(CLI::App& command, const std::string& flag, Target& target, Number least,
                        Number most, const std::string& help) {
  const auto convert = [=, &target](const std::string& text) {
    Number value{};
    const char* const end = text.data() + text.size();
    const auto [stop, fault] = std::from_chars(text.data(), end, value);
    if (fault == std::errc{} && stop == end && least <= value && value <= most) {
      target = value;
      return;
    }
    const std::string range = most == std::numeric_limits<Number>::max()
                                  ? fmt::format("of {} or more", least)
                                  : fmt::format("from {} to {}", least, most);
    throw CLI::ValidationError(flag,
                               fmt::format("'{}' is not a {} number {}", text,
                                           std::integral<Number> ? "whole" : "finite", range));
  };
  return command.add_option_function<std::string>(flag, convert, help)
      ->type_name(std::integral<Number> ? "N" : "R");
}

/// The bytes in a unit such as "", "B", "M", "MB" or "MiB", in either case, or else 0.
inline double bytes_in(std::string unit) {
  for (char& letter : unit) letter = std::tolower(static_cast<unsigned char>(letter));
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  if (prefix == std::string_view::npos) return 0;
  const std::string rest = unit.substr(1);
  if (rest.empty() || rest == "b") return std::pow(1000, prefix + 1);
  return rest == "i" || rest == "ib" ? std::pow(1024, prefix + 1) : 0;
}

inline void add_bytes(CLI::App& command, const std::string& flag,
                      std::optional<std::int64_t>& target, const std::string& help) {
  const auto convert = [=, &target](const std::string& text) {
    double count = 0;
    const char* const end = text.data() + text.size();
    const char* const stop = std::from_chars(text.data(), end, count).ptr;
    const double unit = bytes_in({stop + (*stop == ' ' ? 1 : 0), end});
    const double bytes = count * unit;
    const bool is_size = 1 <= bytes && bytes < 0x1p63 && (unit > 1 || count == std::floor(count));
    if (!is_size) {
      throw CLI::ValidationError(
          flag, fmt::format("'{}' is not a size such as 1000000, 500M, 1.5GB or 2GiB", text));
    }
    target = std::llround(bytes);
  };
  command.add_option_function<std::string>(flag, convert, help)->type_name("SIZE");
}

template <class Enum>
void add_choice(CLI::App& command, const std::string& flag, Enum& target,
                const std::vector<Enum>& choices, const std::string& help) {
  std::string names;
  for (const Enum choice : choices) names.append(names.empty() ? "" : ", ").append(name(choice));
  const auto convert = [=, &target](const std::string& text) {
    std::string hyphenated = text;
    std::ranges::replace(hyphenated, '_', '-');
    const auto found =
        std::ranges::find(choices, hyphenated, [](Enum choice) { return name(choice); });
    if (found == choices.end()) {
      throw CLI::ValidationError(flag, fmt::format("'{}' is not one of: {}", text, names));
    }
    target = *found;
  };
  command.add_option_function<std::string>(flag, convert, help + ": " + names)->type_name("NAME");
}

}  // namespace treadle::cli
