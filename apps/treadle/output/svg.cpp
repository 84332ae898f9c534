#include "output/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace treadle::cli {
namespace {

constexpr std::size_t kLongestTitle = 68;  // characters

/// The bytes of the first character, or 0 unless it is valid UTF-8, printable and allowed in XML.
std::size_t printable_prefix(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0xA0, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return lead >= ' ' && lead != 0x7F ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool is_barred = (0xD800 <= code && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return kLeastOfLength[length] <= code && code <= 0x10FFFF && !is_barred ? length : 0;
}

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    const std::size_t length = printable_prefix(text);
    characters.push_back(length == 0 ? "\uFFFD" : text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return characters;
}

std::string_view entity_for(std::string_view character) {
  if (character == "<") return "&lt;";
  if (character == ">") return "&gt;";
  return character == "&" ? "&amp;" : character;
}

std::string shortened(std::string_view title) {
  const auto characters = characters_of(title);
  if (characters.size() <= kLongestTitle) return std::string(title);
  std::string tail = "\u2026";
  for (auto c = characters.end() - kLongestTitle; c != characters.end(); ++c) tail += *c;
  return tail;
}

std::string place_of(const Box& box) {
  return fmt::format(R"(x="{:g}" y="{:g}" width="{:g}" height="{:g}")", box.left, box.top,
                     box.width, box.height);
}

}  // namespace

Svg::Svg(std::string_view title, std::string_view subtitle) {
  text({kMargin, 26}, shortened(title), {.colour = "#000", .size = 16});
  text({kMargin, 48}, subtitle, {.colour = "#555"});
}

void Svg::text(Point at, std::string_view words, const TextStyle& style) {
  std::string escaped;
  for (const std::string_view character : characters_of(words)) escaped += entity_for(character);
  markup(fmt::format(R"svg(<text transform="translate({:.1f} {:.1f}){}" y="{:.1f}" )svg"
                     R"(text-anchor="{}" fill="{}" font-size="{}">{}</text>)",
                     at.x, at.y, style.upright ? " rotate(-90)" : "", 0.35 * style.size,
                     style.anchor, style.colour, style.size, escaped));
}

void Svg::line(Point from, Point to, std::string_view colour, std::string_view attributes) {
  markup(fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}" {}/>)",
                     from.x, from.y, to.x, to.y, colour, attributes));
}

void Svg::dot(Point at, std::string_view colour) {
  markup(fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4.5" fill="{}" stroke="#fff"/>)", at.x,
                     at.y, colour));
}

void Svg::fill(const Box& box, std::string_view colour) {
  markup(fmt::format(R"(<rect {} fill="{}"/>)", place_of(box), colour));
}

void Svg::frame(const Box& box) {
  markup(fmt::format(R"(<rect {} fill="none" stroke="#888"/>)", place_of(box)));
}

std::string Svg::document(double height) const {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif">
<rect width="100%" height="100%" fill="#fff"/>
{2}</svg>
)",
                     kWidth, height, body_);
}

std::int64_t tick_step(std::int64_t span, double parts) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t step : {power, 2 * power, 5 * power}) {
      if (step * std::max(parts, 1.0) >= span) return step;
    }
  }
}

}  // namespace treadle::cli
