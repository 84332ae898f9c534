#include "precond/amg/nodes.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/hash.hpp"
#include "dist/node_layout.hpp"
#include "dist/repartition.hpp"
#include "precond/tuning.hpp"
#include "sparse/formats/nodes.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {
namespace {

using Point = std::array<double, 3>;

class Points {
 public:
  explicit Points(const Coordinates& given) : given_(given) {}

  std::int64_t size() const { return std::ssize(given_.values) / given_.dimensions; }
  int dimensions() const { return given_.dimensions; }

  Point operator[](std::int64_t k) const {
    Point point{};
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

/// For a point to each unknown: the largest nodes whose points `agree`.
NodeLayout coinciding(std::int64_t rows, FunctionRef<bool(const NodeLayout&)> agree) {
  for (int block = kMaxBlockSize; block > 1; --block) {
    for (const bool by_component : {false, true}) {
      const NodeLayout layout{rows / block, block, by_component};
      if (rows % block == 0 && agree(layout)) return layout;
    }
  }
  return {rows};
}

NodeLayout coinciding(const Points& points) {
  return coinciding(points.size(),
                    [&](const NodeLayout& layout) { return points.agree_with(layout); });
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

/// Which of its node's unknowns a row is, and where that lies.
struct Unknown {
  int number;
  Point point;
};

/// The translations, and then the rotations about `origin`, given `unknown_of(row)`.
template <Scalar W, class UnknownOf>
NearNull<W> rigid_motions(std::int64_t rows, int block, const Point& origin,
                          const UnknownOf& unknown_of) {
  const int axes = std::min(block, 3);
  const int rotations = axes == 3 ? 3 : 1;
  std::vector<W> motions((axes + rotations) * rows);
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto [d, point] = unknown_of(i);
    if (d < axes) motions[d * rows + i] = 1;
    for (int from = 0; from < rotations; ++from) {
      W& motion = motions[(axes + from) * rows + i];
      const int to = (from + 1) % 3;
      if (d == from) motion = origin[to] - point[to];
      if (d == to) motion = point[from] - origin[from];
      if (d == 3 + (from + 2) % 3) motion = 1;
    }
  }
  return {block, axes + rotations, std::move(motions)};
}

/// The caller's own. A rank that gives fewer vectors than another starts with the constants.
template <Scalar T>
NearNull<Wide<T>> given_vectors(std::span<const T> given, const IndexMap& map, int block) {
  const std::int64_t rows = map.owned();
  const auto count =
      static_cast<int>(map.comm().max(rows == 0 ? 0 : static_cast<double>(given.size()) / rows));
  std::vector<Wide<T>> vectors(given.begin(), given.end());
  if (count > 0 && given.empty()) vectors.assign(rows, 1);
  vectors.resize(count * rows);
  return {block, count, std::move(vectors)};
}

/// The points of a segment, in which those of a node are for consecutive unknowns.
class OwnPoints {
 public:
  OwnPoints(const Coordinates& given, const IndexMap& map)
      : points_(given),
        map_(map),
        repeats_(map.owned() / std::max<std::int64_t>(points_.size(), 1)) {}

  /// Collective, as all calls but the last are.
  bool are_given() const {
    return map_.global_size() > 0 && map_.comm().all(points_.size() > 0 || map_.owned() == 0);
  }
  int dimensions() const {
    return static_cast<int>(map_.comm().max(points_.size() > 0 ? points_.dimensions() : 0));
  }
  Point origin() const {
    const int first = map_.partition().owner(0);
    return map_.comm().all_gather(map_.owned() > 0 ? points_[0] : Point())[first];
  }
  NodeLayout layout() const {
    const auto key = [&](std::int64_t i) {
      std::uint64_t hash = 0;
      for (const double x : (*this)[i]) hash = mixed(hash ^ std::bit_cast<std::uint64_t>(x + 0.0));
      return static_cast<std::int64_t>(hash);
    };
    return coinciding(map_.global_size(),
                      [&](const NodeLayout& each) { return nodes_agree(map_, each, key); });
  }

  Point operator[](std::int64_t row) const { return points_[row / repeats_]; }

 private:
  Points points_;
  const IndexMap& map_;
  std::int64_t repeats_;
};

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

bool yield_rigid_motions(const Coordinates& coordinates, const IndexMap& map) {
  if (!map.is_whole()) {
    const OwnPoints own(coordinates, map);
    if (!own.are_given()) return false;
    const int block = own.layout().block;
    return moves_rigidly(block, own.dimensions());
  }
  const Points points(coordinates);
  return points.size() > 0 &&
         moves_rigidly(unknowns_a_node(points, map.owned()), points.dimensions());
}

template <Scalar T>
FineNodes<Wide<T>> arrange_nodes(const Pattern& a, const PrecondOptions<T>& options,
                                 bool may_copy) {
  using W = Wide<T>;
  const Points points(options.coordinates);
  const auto by_pattern = [&] {
    return options.block_size > 0 ? find_nodes(a, options.block_size) : find_nodes(a);
  };
  const NodeLayout layout = points.size() > 0 ? layout_by(points, a) : by_pattern();
  FineNodes<W> nodes;
  if (may_copy && (layout.by_component || is_scattered(a)))
    nodes.order = breadth_first_order(a, layout);
  nodes.has_rigid_motions = points.size() > 0 && moves_rigidly(layout.block, points.dimensions());
  const auto unknown_of = [&](std::int64_t i) {
    return Unknown{layout.unknown_of(i), points[points.size() == a.rows ? i : layout.node_of(i)]};
  };
  nodes.near_null = nodes.has_rigid_motions
                        ? rigid_motions<W>(a.rows, layout.block, points[0], unknown_of)
                        : given_vectors(options.near_null, IndexMap(a.rows), layout.block);
  if (layout.by_component && !may_copy) nodes.near_null.block = 1;
  nodes.near_null.vectors = in_order(std::move(nodes.near_null.vectors), nodes.order);
  return nodes;
}

template <Scalar T>
SharedNodes<Wide<T>> arrange_nodes_on_ranks(const DistCsr<T>& a, const PrecondOptions<T>& options,
                                            const Team& team) {
  using W = Wide<T>;
  const IndexMap& map = a.row_map;
  const OwnPoints points(options.coordinates, map);
  const bool has_points = points.are_given();
  const NodeLayout layout =
      has_points ? points.layout() : find_nodes(a.local, a.column_map, options.block_size);
  SharedNodes<W> shared{.migration = repartition(a.local, a.column_map, layout, team)};
  auto& [order, near_null, has_rigid_motions] = shared.nodes;
  has_rigid_motions = has_points && moves_rigidly(layout.block, points.dimensions());
  const auto unknown_of = [&](std::int64_t i) {
    return Unknown{layout.unknown_of(map.to_natural(i)), points[i]};
  };
  near_null = has_rigid_motions
                  ? rigid_motions<W>(map.owned(), layout.block, points.origin(), unknown_of)
                  : given_vectors(options.near_null, map, layout.block);
  if (shared.migration)
    near_null.vectors = shared.migration->template moved<W>(near_null.vectors, near_null.count);
  return shared;
}

TREADLE_INSTANTIATE_FUNCTION(arrange_nodes);
TREADLE_INSTANTIATE_FUNCTION(arrange_nodes_on_ranks);

}  // namespace treadle::detail
