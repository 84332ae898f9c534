#include "harness/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value,
                     static_cast<int>(value < 100) + static_cast<int>(value < 10));
}

}  // namespace

std::string matrix_name(const std::string& file) {
  const std::string name = file.substr(file.rfind('/') + 1);
  return name.ends_with(".gz") ? name.substr(0, name.find('.')) : name;
}

void Table::add(const std::string& file, const std::vector<Cell>& cells) {
  const std::string matrix = matrix_name(file);
  std::string heading = fmt::format("{:<20}", subject_);
  std::string row = fmt::format("{:<20}", matrix);
  for (const auto& [column, value] : cells) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      heading += "  " + column;
      row += fmt::format("  {:<{}}", *text, column.size());
      continue;
    }
    const double* number = std::get_if<double>(&value);
    const auto shown = number ? three_digits(*number) : fmt::to_string(get<std::int64_t>(value));
    const auto width = std::max<std::size_t>(column.size(), 6);
    heading += fmt::format("  {:>{}}", column, width);
    row += fmt::format("  {:>{}}", shown, width);
    if (number) note(matrix, column, *number);
  }
  if (!std::exchange(has_heading_, true)) fmt::print("{}\n", heading);
  fmt::print("{}\n", row);
  std::fflush(stdout);
}

void Table::conclude(const std::string& column, const std::string& meaning,
                     const Target& target) const {
  if (!numbers_.contains(column)) return;
  const auto& numbers = numbers_.at(column);
  const auto [least, most] = std::ranges::minmax(numbers);
  double logarithms = 0;
  for (const auto& number : numbers) logarithms += std::log(number.first);
  const double mean = std::exp(logarithms / static_cast<double>(numbers.size()));

  fmt::print("=> {}: geometric mean {}, from {} ({}) to {} ({})", meaning, three_digits(mean),
             three_digits(least.first), least.second, three_digits(most.first), most.second);
  const auto judge = [](const char* wording, double bound, bool met) {
    fmt::print("; {} {}: {}", wording, bound, met ? "met" : "MISSED");
  };
  if (const auto bound = target.mean_at_least) judge("mean at least", *bound, mean >= *bound);
  if (const auto bound = target.mean_at_most) judge("mean at most", *bound, mean <= *bound);
  if (const auto bound = target.each_at_least) judge("none under", *bound, least.first >= *bound);
  if (const auto bound = target.each_at_most) judge("none over", *bound, most.first <= *bound);
  fmt::print("\n");
}

}  // namespace bench
