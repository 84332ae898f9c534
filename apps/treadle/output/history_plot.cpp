#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "output/plots.hpp"
#include "output/results.hpp"
#include "output/svg.hpp"

namespace treadle::cli {
namespace {

/// Whole decades that hold every value. Zero and infinity get a line of their own beyond them.
class Axes {
 public:
  Axes(const Report& report, double rtol)
      : iterations_(std::max<std::int64_t>(report.iterations, 1)) {
    if (rtol > 0) include(rtol);
    for (const double residual : report.history) include(residual);
    for (const Choice& choice : report.choices) {
      if (!choice.skipped) include(choice.residual);
    }
    // A little more, so that the tolerance does not lie on the frame.
    const double low = std::floor(std::log10(least_) - 0.01);
    const double high = std::ceil(std::log10(most_));
    step_ = tick_step(static_cast<std::int64_t>(high - low), 12.0);
    low_ = static_cast<std::int64_t>(std::floor(low / step_)) * step_;
    high_ = static_cast<std::int64_t>(std::ceil(high / step_)) * step_;
  }

  std::int64_t iterations() const { return iterations_; }
  double x(std::int64_t iteration) const {
    return kChart.left + kChart.width * iteration / iterations_;
  }
  double y(double residual) const { return y_of_exponent(std::log10(residual)); }

  void draw(Svg& svg) const {
    const auto level = [&](double height, std::string_view label) {
      svg.line({kChart.left, height}, {kChart.right(), height}, kGridColour);
      svg.text({kChart.left - 8, height}, label, {.anchor = "end"});
    };
    for (std::int64_t exponent = low_; exponent <= high_; exponent += step_) {
      level(y_of_exponent(exponent), exponent == 0 ? "1" : fmt::format("1e{}", exponent));
    }
    if (has_zero_) level(kChart.bottom(), "0");
    if (has_infinity_) level(kChart.top, "\u221E");
    for (std::int64_t i = 0; i <= iterations_; i += tick_step(iterations_, 8)) {
      svg.line({x(i), kChart.top}, {x(i), kChart.bottom()}, kGridColour);
      svg.text({x(i), kChart.bottom() + 16}, count_text(i), {.anchor = "middle"});
    }
    svg.frame(kChart);
    svg.text({kChart.left + kChart.width / 2, kChart.bottom() + 38}, "iteration",
             {.anchor = "middle"});
    svg.text({Svg::kMargin, kChart.top + kChart.height / 2}, "|b - A x| / |b|",
             {.anchor = "middle", .upright = true});
  }

 private:
  void include(double residual) {
    has_zero_ |= residual == 0;
    has_infinity_ |= std::isinf(residual);
    if (residual <= 0 || !std::isfinite(residual)) return;
    least_ = std::min(least_, residual);
    most_ = std::max(most_, residual);
  }

  double y_of_exponent(double exponent) const {
    const double bottom = low_ - (has_zero_ ? step_ : 0);
    const double top = high_ + (has_infinity_ ? step_ : 0);
    return kChart.top + kChart.height * (top - std::clamp(exponent, bottom, top)) / (top - bottom);
  }

  std::int64_t iterations_;
  double least_ = 1;
  double most_ = 1;
  bool has_zero_ = false;
  bool has_infinity_ = false;
  std::int64_t step_ = 1;  // these three are exponents of ten
  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
};

/// Path data for history[first..last]. Of the values that share a pixel's width, the least and the
/// greatest draw the same picture as all. Where there is only NaN, the line has a gap.
std::string curve(std::span<const double> history, std::int64_t first, std::int64_t last,
                  const Axes& axes) {
  const auto stride = static_cast<std::int64_t>(std::ceil(axes.iterations() / kChart.width));
  const std::int64_t end = std::min(last + 1, std::ssize(history));
  std::string path;
  bool joined = false;
  const auto visit = [&](std::int64_t i) {
    const bool known = !std::isnan(history[i]);
    if (known) {
      path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', axes.x(i), axes.y(history[i]));
    }
    joined = known;
  };
  for (std::int64_t begin = first; begin < end; begin += stride) {
    std::int64_t least = begin;
    std::int64_t most = begin;
    for (std::int64_t i = begin; i < std::min(begin + stride, end); ++i) {
      if (std::isnan(history[least]) || history[i] < history[least]) least = i;
      if (std::isnan(history[most]) || history[i] > history[most]) most = i;
    }
    visit(std::min(least, most));
    if (least != most) visit(std::max(least, most));
  }
  return path;
}

void draw_tolerance(double rtol, const Report& report, const Axes& axes, Svg& svg) {
  if (rtol <= 0) return;
  const double y = axes.y(rtol);
  svg.line({kChart.left, y}, {kChart.right(), y}, "#555", R"(stroke-dasharray="6 4")");
  svg.text({kChart.left + 8, y - 10},
           fmt::format("tolerance {:g}{}", rtol,
                       report.normal_residual ? ", for the normal equations" : ""),
           {.colour = "#555"});
}

/// Each step's curve and its row of the legend. Returns where the legend ends.
double draw_steps(const Report& report, const Axes& axes, Svg& svg) {
  std::int64_t first = 0;
  std::size_t number = 0;
  std::size_t drawn = 0;
  double row = kLegendTop;
  for (const Choice& choice : report.choices) {
    const std::string_view colour =
        choice.skipped ? "#888" : kCurveColours[drawn++ % kCurveColours.size()];
    const std::string prefix = report.choices.size() > 1 ? fmt::format("{}. ", ++number) : "";
    svg.text({kChart.left + 32, row}, prefix + step_text(choice), {.colour = colour});
    if (!choice.skipped) {
      const std::int64_t last = first + choice.iterations;
      svg.line({kChart.left, row}, {kChart.left + 22, row}, colour, R"(stroke-width="3")");
      svg.markup(fmt::format(
          R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.8" stroke-linejoin="round"/>)",
          curve(report.history, first, last, axes), colour));
      if (!std::isnan(choice.residual)) svg.dot({axes.x(last), axes.y(choice.residual)}, colour);
      first = last;
    }
    row += kLegendRow;
  }
  if (drawn == 0) return row;
  svg.dot({kChart.left + 11, row}, "#555");
  svg.text({kChart.left + 32, row},
           "the residual recomputed after a step; a line is the method's own estimate",
           {.colour = "#555"});
  return row + kLegendRow;
}

}  // namespace

std::string history_plot(const Report& report, double rtol, std::string_view title) {
  std::string subtitle = fmt::format("{}; residual {:.2g}", result_text(report), report.residual);
  if (report.normal_residual) {
    subtitle += fmt::format(", of the normal equations {:.2g}", *report.normal_residual);
  }
  Svg svg(title, subtitle);
  const Axes axes(report, rtol);
  axes.draw(svg);
  draw_tolerance(rtol, report, axes, svg);
  return svg.document(draw_steps(report, axes, svg));
}

}  // namespace treadle::cli
