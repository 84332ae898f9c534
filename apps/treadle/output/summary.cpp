#include "output/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>

#include "output/console.hpp"

namespace treadle::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kLabelColumns = 12;
constexpr int kLeastColumns = 48;
constexpr int kMostColumns = 100;

Json json_of(const std::vector<std::string>& texts) {
  return texts;
}

Json json_of(const Summary::Plain& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json json_of(const Summary::Record& record) {
  Json object = Json::object();
  for (const auto& [key, value] : record) object[key] = json_of(value);
  return object;
}

Json json_of(const std::vector<Summary::Record>& records) {
  Json array = Json::array();
  for (const Summary::Record& record : records) array.push_back(json_of(record));
  return array;
}

/// Three digits, in the first unit that keeps them under 1000. Each unit is 1000 of the last.
std::string in_units(double value, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return value >= 999.5 ? fmt::format("{:.0f} {}", value, *unit)
                        : fmt::format("{:.3g} {}", value, *unit);
}

}  // namespace

void Summary::line(std::string_view label, std::string_view text) {
  text_ += fmt::format("{:<{}}{}\n", label, kLabelColumns, text);
}

void Summary::paragraph(std::string_view label, std::string_view lead, std::string_view text) {
  const int columns = std::clamp(terminal_columns(), kLeastColumns, kMostColumns);
  const std::size_t indent = lead.size();
  const std::size_t room = columns - kLabelColumns - indent;
  while (!text.empty()) {
    std::size_t end = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    line(std::exchange(label, ""),
         fmt::format("{:<{}}{}", std::exchange(lead, ""), indent, text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void Summary::field(std::string_view key, Value value) {
  fields_.emplace_back(key, std::move(value));
}

std::string Summary::json() const {
  Json object = Json::object();
  for (const auto& [key, value] : fields_) {
    object[key] = std::visit([](const auto& held) { return json_of(held); }, value);
  }
  return object.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

std::string count_text(std::int64_t count) {
  return fmt::to_string(fmt::group_digits(count));
}

std::string count_text(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string seconds_text(double seconds) {
  return in_units(seconds * 1e9, {"ns", "us", "ms", "s"});
}

std::string bytes_text(std::int64_t bytes) {
  return in_units(static_cast<double>(bytes), {"bytes", "kB", "MB", "GB", "TB"});
}

}  // namespace treadle::cli
