#include "precond/amg/nodes.hpp"

#include <algorithm>
#include <array>

#include "precond/tuning.hpp"
#include "sparse/formats/nodes.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {
namespace {

class Points {
 public:
  explicit Points(const Coordinates& given) : given_(given) {}

  std::int64_t size() const { return std::ssize(given_.values) / given_.dimensions; }
  int dimensions() const { return given_.dimensions; }

  std::array<double, 3> operator[](std::int64_t k) const {
    std::array<double, 3> point{};
    std::copy_n(&given_.values[k * given_.dimensions], given_.dimensions, point.begin());
    return point;
  }

  /// For a point to each unknown: whether those of every node coincide.
  bool agree_with(const NodeLayout& layout) const {
    for (std::int64_t node = 0; node < layout.nodes; ++node) {
      for (int d = 1; d < layout.block; ++d) {
        if ((*this)[layout.row(node, d)] != (*this)[layout.row(node, 0)]) return false;
      }
    }
    return true;
  }

 private:
  Coordinates given_;
};

/// For a point to each unknown.
NodeLayout coinciding(const Points& points) {
  const std::int64_t rows = points.size();
  for (int block = kMaxBlockSize; block > 1; --block) {
    for (const bool by_component : {false, true}) {
      const NodeLayout layout{rows / block, block, by_component};
      if (rows % block == 0 && points.agree_with(layout)) return layout;
    }
  }
  return {rows};
}

int unknowns_a_node(const Points& points, std::int64_t rows) {
  return points.size() < rows ? static_cast<int>(rows / points.size()) : coinciding(points).block;
}

NodeLayout layout_by(const Points& points, const Pattern& a) {
  return points.size() < a.rows ? find_nodes(a, unknowns_a_node(points, a.rows))
                                : coinciding(points);
}

/// Two or three displacements a node, or in a shell or a frame three rotations besides.
bool moves_rigidly(int block, int dimensions) {
  return block == 2 ? dimensions >= 2 : dimensions == 3 && (block == 3 || block == 6);
}

/// The translations, and then the rotations about the first point.
template <Scalar W>
std::vector<W> rigid_motions(const Points& points, const NodeLayout& layout) {
  const std::int64_t rows = layout.nodes * layout.block;
  const int axes = std::min(layout.block, 3);
  const int rotations = axes == 3 ? 3 : 1;
  std::vector<W> motions((axes + rotations) * rows);
  const auto origin = points[0];
  for (std::int64_t node = 0; node < layout.nodes; ++node) {
    const auto point = points[points.size() == rows ? layout.row(node, 0) : node];
    for (int d = 0; d < axes; ++d) motions[d * rows + layout.row(node, d)] = 1;
    for (int from = 0; from < rotations; ++from) {
      W* const motion = &motions[(axes + from) * rows];
      const int to = (from + 1) % 3;
      motion[layout.row(node, from)] = origin[to] - point[to];
      motion[layout.row(node, to)] = point[from] - origin[from];
      if (layout.block == 6) motion[layout.row(node, 3 + (from + 2) % 3)] = 1;
    }
  }
  return motions;
}

template <Scalar W>
std::vector<W> in_order(std::vector<W> vectors, std::span<const std::int32_t> order) {
  if (order.empty()) return vectors;
  std::vector<W> result(vectors.size());
  for (std::size_t first = 0; first < vectors.size(); first += order.size()) {
    for (std::size_t k = 0; k < order.size(); ++k) result[first + k] = vectors[first + order[k]];
  }
  return result;
}

}  // namespace

bool yield_rigid_motions(const Coordinates& coordinates, std::int64_t rows) {
  const Points points(coordinates);
  return points.size() > 0 && moves_rigidly(unknowns_a_node(points, rows), points.dimensions());
}

template <Scalar T>
FineNodes<Wide<T>> arrange_nodes(const Pattern& a, const PrecondOptions<T>& options,
                                 bool may_copy) {
  using W = Wide<T>;
  const Points points(options.coordinates);
  const NodeLayout layout = points.size() > 0 ? layout_by(points, a) : find_nodes(a);
  FineNodes<W> nodes;
  if (may_copy && (layout.by_component || is_scattered(a)))
    nodes.order = breadth_first_order(a, layout);
  nodes.has_rigid_motions = points.size() > 0 && moves_rigidly(layout.block, points.dimensions());
  std::vector<W> vectors = nodes.has_rigid_motions
                               ? rigid_motions<W>(points, layout)
                               : std::vector<W>(options.near_null.begin(), options.near_null.end());
  nodes.near_null = {layout.by_component && !may_copy ? 1 : layout.block,
                     in_order(std::move(vectors), nodes.order)};
  return nodes;
}

TREADLE_INSTANTIATE_FUNCTION(arrange_nodes);

}  // namespace treadle::detail
