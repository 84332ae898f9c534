#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "output/plots.hpp"
#include "output/summary.hpp"
#include "output/svg.hpp"

namespace treadle::cli {
namespace {

// A block costs at most 7 bytes or so, which keeps any file under 300 kB.
constexpr std::int64_t kMostBlocksASide = 200;
constexpr double kLongestSide = 600;
constexpr double kShortestSide = 48;  // a thinner matrix is stretched
constexpr double kLargestCell = 48;
constexpr double kSmallestRuledCell = 10;
constexpr std::array<std::string_view, 6> kShades{"#08306b", "#0d57a1", "#2b7bba",
                                                  "#529dcc", "#7fb9da", "#abcfe6"};

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

/// The number of entries in each block of `height` rows and `width` columns.
struct Blocks {
  explicit Blocks(const SparsityPattern& a)
      : height(std::max<std::int64_t>(ceil_div(a.rows, kMostBlocksASide), 1)),
        width(std::max<std::int64_t>(ceil_div(a.cols, kMostBlocksASide), 1)),
        across(ceil_div(a.cols, width)),
        counts(ceil_div(a.rows, height) * across) {
    const auto divisor = static_cast<std::int32_t>(width);  // divides faster than 64 bits
    for (std::int64_t i = 0; i < a.rows; ++i) {
      std::int64_t* const band = counts.data() + i / height * across;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) ++band[a.columns[k] / divisor];
    }
  }

  std::int64_t height;
  std::int64_t width;
  std::int64_t across;
  std::vector<std::int64_t> counts;  ///< row by row
};

/// The counts from `least` to `most`, which share a colour.
struct Shade {
  std::int64_t least;
  std::int64_t most;
  std::string_view colour;
};

/// Ranges that grow by a power of two, since counts differ by orders of magnitude. The fullest
/// blocks are always the darkest.
std::vector<Shade> shades_for(const Blocks& blocks) {
  const std::int64_t most = std::ranges::max(blocks.counts);
  const auto digits = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(most)));
  const std::int64_t shift = ceil_div(digits, kShades.size());
  const std::int64_t count = ceil_div(digits, shift);
  std::vector<Shade> shades;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t least = std::int64_t{1} << (i * shift);
    const auto paleness =
        (count - 1 - i) * (kShades.size() - 1) / std::max<std::int64_t>(count - 1, 1);
    shades.push_back({least, std::min((least << shift) - 1, most), kShades[paleness]});
  }
  return shades;
}

/// Path data with a stroke for each run of blocks in this shade, a block being the unit.
std::string strokes(const Blocks& blocks, const Shade& shade) {
  const auto has_shade = [&](std::int64_t n) { return shade.least <= n && n <= shade.most; };
  std::string path;
  for (std::int64_t i = 0; i * blocks.across < std::ssize(blocks.counts); ++i) {
    const std::int64_t* const begin = blocks.counts.data() + i * blocks.across;
    const std::int64_t* const end = begin + blocks.across;
    const std::int64_t* pen = begin;
    for (const auto* run = std::find_if(pen, end, has_shade); run != end;
         run = std::find_if(pen, end, has_shade)) {
      path +=
          pen == begin ? fmt::format("M{} {}.5", run - begin, i) : fmt::format("m{} 0", run - pen);
      pen = std::find_if_not(run, end, has_shade);
      path += fmt::format("h{}", pen - run);
    }
  }
  return path;
}

/// The view clips the last blocks, which may be short.
void draw_blocks(const SparsityPattern& a, const Blocks& blocks, const Box& box, Svg& svg) {
  svg.markup(fmt::format(
      R"(<svg x="{:g}" y="{:g}" width="{:g}" height="{:g}" viewBox="0 0 {:g} {:g}" )"
      R"(preserveAspectRatio="none" shape-rendering="crispEdges" fill="none">)",
      box.left, box.top, box.width, box.height, static_cast<double>(a.cols) / blocks.width,
      static_cast<double>(a.rows) / blocks.height));
  for (const Shade& shade : shades_for(blocks)) {
    svg.markup(fmt::format(R"(<path stroke="{}" d="{}"/>)", shade.colour, strokes(blocks, shade)));
  }
  svg.markup("</svg>");
}

void draw_key(const Blocks& blocks, Point at, Svg& svg) {
  svg.text(at, fmt::format("entries in a block of {} x {}", count_text(blocks.height),
                           count_text(blocks.width)));
  const std::vector<Shade> shades = shades_for(blocks);
  const double width = kLongestSide / kShades.size();
  for (const Shade& shade : shades) {
    svg.fill({at.x, at.y + 12, width, 10}, shade.colour);
    svg.text({at.x, at.y + 34}, count_text(shade.least));
    at.x += width;
  }
  svg.text({at.x, at.y + 34}, count_text(shades.back().most), {.anchor = "end"});
}

/// Calls `mark(place, label)` for the first of `count` rows or columns, and for round numbers. They
/// count from 1, as in Matrix Market.
template <class Mark>
void for_ticks(std::int64_t count, double length, double spacing, const Mark& mark) {
  const std::int64_t step = tick_step(count, length / spacing);
  for (std::int64_t i = 1; i <= count; i = (i / step + 1) * step) {
    mark((i - 0.5) / count * length, count_text(i));
  }
}

void draw_indices(const SparsityPattern& a, const Box& box, Svg& svg) {
  const double label_width = 24 + 8.0 * count_text(a.cols).size();
  for_ticks(a.cols, box.width, label_width, [&](double x, const std::string& label) {
    svg.line({box.left + x, box.top - 4}, {box.left + x, box.top}, "#888");
    svg.text({box.left + x, box.top - 14}, label, {.anchor = "middle"});
  });
  for_ticks(a.rows, box.height, 40, [&](double y, const std::string& label) {
    svg.line({box.left - 4, box.top + y}, {box.left, box.top + y}, "#888");
    svg.text({box.left - 8, box.top + y}, label, {.anchor = "end"});
  });
}

/// Lines between the cells, so that neighbouring entries can be counted.
void draw_rules(const SparsityPattern& a, const Box& box, Svg& svg) {
  for (std::int64_t i = 1; i < a.rows; ++i) {
    const double y = box.top + box.height * i / a.rows;
    svg.line({box.left, y}, {box.right(), y}, "#ddd");
  }
  for (std::int64_t j = 1; j < a.cols; ++j) {
    const double x = box.left + box.width * j / a.cols;
    svg.line({x, box.top}, {x, box.bottom()}, "#ddd");
  }
}

}  // namespace

std::string pattern_plot(const SparsityPattern& a, std::string_view title) {
  Svg svg(title, fmt::format("{} x {}, {}", count_text(a.rows), count_text(a.cols),
                             count_text(a.offsets.back(), "nonzero")));
  const double cell =
      std::min(kLargestCell, kLongestSide / std::max({a.rows, a.cols, std::int64_t{1}}));
  const Box box{.left = 108,
                .top = 92,
                .width = std::max(cell * a.cols, kShortestSide),
                .height = std::max(cell * a.rows, kShortestSide)};
  double bottom = box.bottom() + Svg::kMargin;
  if (!a.columns.empty()) {
    const Blocks blocks(a);
    draw_blocks(a, blocks, box, svg);
    if (blocks.height * blocks.width > 1) {
      draw_key(blocks, {box.left, bottom}, svg);
      bottom += 56;
    }
  }
  if (cell >= kSmallestRuledCell) draw_rules(a, box, svg);
  svg.frame(box);
  draw_indices(a, box, svg);
  return svg.document(bottom);
}

}  // namespace treadle::cli
