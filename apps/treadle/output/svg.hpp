// What the plots draw with. Lengths are pixels, and y grows downwards.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace treadle::cli {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  constexpr double right() const { return left + width; }
  constexpr double bottom() const { return top + height; }
};

// What the plots with curves share.
inline constexpr Box kChart{.left = 84, .top = 76, .width = 640, .height = 360};
inline constexpr double kLegendTop = kChart.bottom() + 66;
inline constexpr double kLegendRow = 20;
inline constexpr std::string_view kGridColour = "#e6e6e6";
// Mostly Okabe and Ito's, which the colour-blind can tell apart.
inline constexpr std::array<std::string_view, 10> kCurveColours{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#56b4e9", "#5d3a9b", "#8c564b", "#808000", "#000000"};

struct TextStyle {
  std::string_view anchor = "start";  ///< or "middle" or "end"
  std::string_view colour = "#333";
  int size = 12;
  bool upright = false;  ///< reads from bottom to top
};

class Svg {
 public:
  static constexpr double kWidth = 760;
  static constexpr double kMargin = 24;

  /// The title may hold any bytes. A long one loses its beginning, as suits a path.
  Svg(std::string_view title, std::string_view subtitle);

  /// Centred on `at` from top to bottom. Bytes that XML cannot hold become U+FFFD.
  void text(Point at, std::string_view words, const TextStyle& style = {});
  void line(Point from, Point to, std::string_view colour, std::string_view attributes = "");
  void dot(Point at, std::string_view colour);
  void fill(const Box& box, std::string_view colour);
  void frame(const Box& box);
  void markup(std::string_view elements) { body_.append(elements) += '\n'; }

  std::string document(double height) const;

 private:
  std::string body_;
};

/// The least of 1, 2, 5, 10, 20, 50... that cuts `span` into at most `parts`.
std::int64_t tick_step(std::int64_t span, double parts);

}  // namespace treadle::cli
