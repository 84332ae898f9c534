#include "loops/plan/work.hpp"

namespace treadle::loops {

std::vector<int> varying_loops(int statement, const isl::set& instances,
                               const std::vector<Position>& outer) {
  const isl::map together = level_pairs(statement, instances, outer);
  std::vector<int> depths;
  for (int k = 0; k < static_cast<int>(instances.tuple_dim()); ++k) {
    if (!isl::manage(isl_map_order_lt(together.copy(), isl_dim_in, k, isl_dim_out, k)).is_empty())
      depths.push_back(k);
  }
  return depths;
}

Extents extents_of(const Nest& nest, int statement, const isl::set& instances,
                   const std::vector<Position>& outer) {
  const isl::set hull = shadow(instances).polyhedral_hull();
  // No one affine bound covers both cases of i < (p ? m : n).
  const isl::set box = isl_set_is_bounded(hull.get()) == isl_bool_true ? hull : instances;
  Extents extents;
  for (const int k : varying_loops(statement, instances, outer))
    extents.push_back(greatest(box, k).sub(least(box, k)).add_constant(1).coalesce());
  const Extents& weights = nest.statements[statement].weights;
  extents.insert(extents.end(), weights.begin(), weights.end());
  return extents;
}

bool is_always_under(const Extents& extents, std::int64_t work) {
  double product = 1;
  for (const isl::pw_aff& extent : extents) {
    const isl::val most = isl::manage(isl_set_from_pw_aff(extent.copy())).dim_max_val(0);
    if (!most.is_int()) return false;
    product *= static_cast<double>(most.num_si());
  }
  return product < static_cast<double>(work);
}

}  // namespace treadle::loops
