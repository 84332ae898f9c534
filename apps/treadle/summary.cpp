#include "summary.hpp"

#include <fmt/format.h>

#include <initializer_list>
#include <nlohmann/json.hpp>

namespace treadle::cli {
namespace {

/// Three digits, in the first unit that keeps them under 1000. Each unit is 1000 of the last.
std::string in_units(double value, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return value >= 999.5 ? fmt::format("{:.0f} {}", value, *unit)
                        : fmt::format("{:.3g} {}", value, *unit);
}

}  // namespace

void Summary::line(std::string_view label, std::string_view text) {
  text_ += fmt::format("{:<12}{}\n", label, text);
}

void Summary::field(std::string_view key, Value value) {
  fields_.emplace_back(key, std::move(value));
}

std::string Summary::json() const {
  using Json = nlohmann::ordered_json;
  Json object = Json::object();
  for (const auto& [key, value] : fields_) {
    object[key] = std::visit([](const auto& held) { return Json(held); }, value);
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
