// From an enumerator to its name, and back.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <string>
#include <string_view>

#include <treadle/core/error.hpp>

namespace treadle::detail {

/// `names` are in the order of the enumerators. Throws an Error if `value` is none of those.
template <class Enum>
std::string_view name_among(std::string_view kind, Enum value,
                            std::initializer_list<std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size()) throw Error(fmt::format("no such {}", kind));
  return names.begin()[index];
}

/// The one of `choices` whose `name` is `text`, in which an underscore may stand for a hyphen.
/// Throws an Error that lists them if there is none.
template <std::ranges::range Choices>
auto named(std::string_view option, std::string_view text, const Choices& choices) {
  std::string hyphenated(text);
  std::ranges::replace(hyphenated, '_', '-');
  for (const auto choice : choices) {
    if (name(choice) == hyphenated) return choice;
  }
  std::string names;
  for (const auto choice : choices) names.append(names.empty() ? "" : ", ").append(name(choice));
  throw Error(fmt::format("{}: '{}' is not one of: {}", option, text, names));
}

}  // namespace treadle::detail
