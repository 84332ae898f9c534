#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/plots.hpp"
#include "output/summary.hpp"
#include "output/svg.hpp"

namespace treadle::cli {
namespace {

constexpr int kLegendColumns = 3;
constexpr double kLeastSeconds = 1e-12;
constexpr double kMostSeconds = 1e12;

/// Powers of two across, and whole decades upwards.
class ScalingAxes {
 public:
  explicit ScalingAxes(std::span<const Curve> curves) {
    for (const Curve& curve : curves) {
      for (const auto& [ranks, seconds] : curve.points) {
        most_ranks_ = std::max(most_ranks_, ranks);
        low_ = std::min(low_, std::floor(exponent_of(seconds)));
        high_ = std::max(high_, std::floor(exponent_of(seconds)) + 1);
      }
    }
  }

  Point at(int ranks, double seconds) const {
    return {kChart.left + kChart.width * std::log(ranks) / std::log(most_ranks_),
            kChart.top + kChart.height * (high_ - exponent_of(seconds)) / (high_ - low_)};
  }

  void draw(Svg& svg, std::string_view work) const {
    const auto decades = static_cast<int>(high_ - low_);
    for (int step = 0; step <= 3 * decades; step += decades > 3 ? 3 : 1) {
      const int decade = step / 3;
      const double seconds = std::array{1, 2, 5}[step % 3] * std::pow(10, low_ + decade);
      const double y = at(1, seconds).y;
      svg.line({kChart.left, y}, {kChart.right(), y}, kGridColour);
      svg.text({kChart.left - 8, y}, seconds_text(seconds), {.anchor = "end"});
    }
    for (int ranks = 1; ranks <= most_ranks_; ranks *= most_ranks_ > 4096 ? 4 : 2) {
      const double x = at(ranks, 1).x;
      svg.line({x, kChart.top}, {x, kChart.bottom()}, kGridColour);
      svg.text({x, kChart.bottom() + 16}, count_text(ranks), {.anchor = "middle"});
    }
    svg.frame(kChart);
    svg.text({kChart.left + kChart.width / 2, kChart.bottom() + 38}, "ranks", {.anchor = "middle"});
    svg.text({Svg::kMargin - 8, kChart.top + kChart.height / 2}, fmt::format("time of {}", work),
             {.anchor = "middle", .upright = true});
  }

 private:
  static double exponent_of(double seconds) {
    return std::log10(std::fmin(std::fmax(seconds, kLeastSeconds), kMostSeconds));
  }

  int most_ranks_ = 2;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

}  // namespace

std::string scaling_plot(std::span<const Curve> curves, std::string_view work,
                         std::string_view title, std::string_view subtitle) {
  Svg svg(title, subtitle);
  const ScalingAxes axes(curves);
  axes.draw(svg, work);
  Point key;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const std::string_view colour = kCurveColours[i % kCurveColours.size()];
    // Curves often coincide, and dashes let the one beneath show.
    const std::string style = fmt::format(R"(stroke-width="1.8" stroke-dasharray="{}")",
                                          std::array{"none", "7 4", "2 3"}[i % 3]);
    std::string path;
    for (const auto& [ranks, seconds] : curves[i].points) {
      const Point point = axes.at(ranks, seconds);
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
    }
    svg.markup(fmt::format(R"(<path d="{}" fill="none" stroke="{}" {}/>)", path, colour, style));
    const std::size_t row = i / kLegendColumns;
    key = {kChart.left + kChart.width * (i % kLegendColumns) / kLegendColumns,
           kLegendTop + kLegendRow * row};
    svg.line(key, {key.x + 26, key.y}, colour, style);
    svg.text({key.x + 34, key.y}, curves[i].name, {.colour = colour});
  }
  svg.dot(axes.at(1, curves.front().points.front().second), "#555");
  return svg.document(key.y + kLegendRow);
}

}  // namespace treadle::cli
