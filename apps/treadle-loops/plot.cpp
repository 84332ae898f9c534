#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "output/svg.hpp"
#include "presentation.hpp"

namespace treadle::loops {
namespace {

using cli::Point;
using cli::Svg;

constexpr double kLeft = 96;
constexpr double kTop = 124;
constexpr double kRadius = 10;
constexpr double kLayerStep = 26;  // between the dots of one iteration
constexpr double kLegendRow = 22;
constexpr std::string_view kWaveStroke = R"(stroke-width="26" stroke-linecap="round")";
constexpr std::array<std::string_view, 2> kWaveColours{"#e3eef7", "#fbeed5"};
constexpr std::array<std::string_view, 4> kLayerColours{"#333333", "#009e73", "#cc79a7", "#8c564b"};

std::string_view colour_of(std::string_view kind) {
  if (kind == "flow") return "#0072b2";
  return kind == "anti" ? "#d55e00" : "#5d3a9b";
}

class IterationPlot {
 public:
  explicit IterationPlot(const Diagram& diagram)
      : diagram_(diagram),
        rows_(range_of(&Diagram::Dot::row)),
        columns_(range_of(&Diagram::Dot::column)),
        layer_step_(kLayerStep * std::min(1.0, 3.0 / static_cast<double>(diagram.layers.size()))),
        cell_{std::min(104.0, (Svg::kWidth - kLeft - Svg::kMargin) /
                                  static_cast<double>(columns_.second - columns_.first + 1)),
              64 + layer_step_ * static_cast<double>(diagram.layers.size() - 1)},
        svg_("Iterations of " + diagram.function,
             fmt::format("{}{}Each is numbered with the earliest step at which it can run.",
                         diagram.sizes, diagram.sizes.empty() ? "" : ". ")) {}

  std::string draw() {
    draw_axes();
    draw_wavefronts();
    for (const Diagram::Arrow& arrow : diagram_.arrows) {
      draw_arrow(place_of(diagram_.dots[arrow.from]), place_of(diagram_.dots[arrow.to]),
                 arrow.kind);
    }
    for (const Diagram::Dot& dot : diagram_.dots)
      draw_dot(place_of(dot), dot.layer, std::to_string(dot.wave + 1));
    return svg_.document(
        draw_legend(kTop + cell_.y * static_cast<double>(rows_.second - rows_.first + 1)));
  }

 private:
  using Range = std::pair<std::int64_t, std::int64_t>;

  Range range_of(std::int64_t Diagram::Dot::* coordinate) const {
    const auto [low, high] = std::ranges::minmax(diagram_.dots, {}, coordinate);
    return {low.*coordinate, high.*coordinate};
  }

  Point place_of(const Diagram::Dot& dot) const {
    return {kLeft + cell_.x * static_cast<double>(dot.column - columns_.first),
            kTop + cell_.y * static_cast<double>(dot.row - rows_.first) + layer_step_ * dot.layer};
  }

  void draw_axes() {
    svg_.text({Svg::kMargin, kTop - 36}, diagram_.column_counter + " =");
    for (std::int64_t column = columns_.first; column <= columns_.second; ++column) {
      svg_.text({place_of({0, column}).x, kTop - 36}, std::to_string(column), {.anchor = "middle"});
    }
    for (std::int64_t row = rows_.first; row <= rows_.second && !diagram_.row_counter.empty();
         ++row) {
      svg_.text({Svg::kMargin, place_of({row}).y},
                fmt::format("{} = {}", diagram_.row_counter, row));
    }
  }

  void draw_wavefronts() {
    if (diagram_.arrows.empty()) return;
    std::map<std::pair<int, int>, Point> last;  // of each wave and layer
    for (const Diagram::Dot& dot : diagram_.dots) {
      const Point at = place_of(dot);
      const auto [previous, is_first] = last.try_emplace({dot.wave, dot.layer}, at);
      svg_.line(std::exchange(previous->second, at), at, kWaveColours[dot.wave % 2], kWaveStroke);
    }
  }

  /// A long arrow bends, to pass the dots between its ends.
  void draw_arrow(Point from, Point to, std::string_view kind) {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const bool is_long =
        std::abs(to.x - from.x) > 1.5 * cell_.x || std::abs(to.y - from.y) > 1.5 * cell_.y;
    const double bend = is_long ? std::min(0.15, 44 / length) : 0;
    const Point middle{(from.x + to.x) / 2 + bend * (to.y - from.y),
                       (from.y + to.y) / 2 - bend * (to.x - from.x)};
    const double angle = std::atan2(to.y - middle.y, to.x - middle.x);
    const auto behind_tip = [&](double distance, double turn) {
      return fmt::format(
          "{:.1f} {:.1f}",
          to.x - (kRadius + 1) * std::cos(angle) - distance * std::cos(angle + turn),
          to.y - (kRadius + 1) * std::sin(angle) - distance * std::sin(angle + turn));
    };
    svg_.markup(fmt::format(
        R"(<path d="M{:.1f} {:.1f}Q{:.1f} {:.1f} {}" fill="none" stroke="{}" stroke-width="1.3"/>)",
        from.x, from.y, middle.x, middle.y, behind_tip(4, 0), colour_of(kind)));
    svg_.markup(fmt::format(R"(<path d="M{}L{}L{}Z" fill="{}"/>)", behind_tip(0, 0),
                            behind_tip(8, 0.4), behind_tip(8, -0.4), colour_of(kind)));
  }

  void draw_dot(Point at, int layer, std::string_view label) {
    svg_.markup(fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", at.x, at.y,
                            kRadius, kLayerColours[layer % kLayerColours.size()]));
    svg_.text(at, label, {.anchor = "middle", .colour = "#fff", .size = 11});
  }

  /// Returns where it ends.
  double draw_legend(double y) {
    const auto caption = [&](const std::string& words) {
      svg_.text({kLeft, y}, words);
      y += kLegendRow;
    };
    for (int layer = 0; layer < std::ssize(diagram_.layers); ++layer) {
      draw_dot({kLeft - 36, y}, layer, "");
      caption(diagram_.layers[layer]);
    }
    std::set<std::string> kinds;
    for (const Diagram::Arrow& arrow : diagram_.arrows) kinds.insert(arrow.kind);
    for (const std::string& kind : kinds) {
      draw_arrow({kLeft - 56, y}, {kLeft - 6, y}, kind);
      caption(kind + " dependence, unless others imply it");
    }
    if (kinds.empty()) {
      caption("no dependence joins two of them: all can run at once");
    } else {
      svg_.line({kLeft - 50, y}, {kLeft - 24, y}, kWaveColours[0],
                R"(stroke-width="16" stroke-linecap="round")");
      caption("a wavefront: iterations that can run at once");
    }
    return y + 4;
  }

  const Diagram& diagram_;
  Range rows_;
  Range columns_;
  double layer_step_;
  Point cell_;
  Svg svg_;
};

}  // namespace

std::string as_svg(const Diagram& diagram) {
  return IterationPlot(diagram).draw();
}

}  // namespace treadle::loops
