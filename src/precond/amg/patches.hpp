// Multiplicative Schwarz on patches around the few rows that a point smoother cannot reach. A
// sliver of a mesh gives large couplings of both signs, which hide errors that are neither rough
// nor constant.
#pragma once

#include <memory>
#include <vector>

#include "core/scalar.hpp"
#include "dist/dist_csr.hpp"
#include "sparse/ordering/level_schedule.hpp"

namespace treadle::detail {

template <Scalar L>
class Patches {
 public:
  using W = Wide<L>;

  Patches() = default;
  /// Of A times `scale`. There are none where such rows are the rule, as in elasticity. Collective.
  Patches(const DistCsr<W>& a, double scale, const Team& team);

  /// Improves x patch by patch. A sweep down and a sweep up together are symmetric. Other ranks'
  /// values are those from before the sweep.
  void relax(const L* r, L* x, Sweep sweep) const;

 private:
  /// A row and its neighbours on this rank.
  struct Patch {
    std::vector<std::int32_t> rows;
    std::vector<std::size_t> ends;  // of each row's entries
    std::vector<std::pair<std::int32_t, W>> entries;
    std::vector<W> inverse;
  };

  /// The values of x on other ranks.
  struct Ghosts {
    explicit Ghosts(IndexMap columns)
        : map(std::move(columns)),
          values(std::ssize(map.ghosts())),
          exchange(map.comm(), map.halo()) {}

    IndexMap map;
    Buffer<L> values;
    HaloExchange<L> exchange;
  };

  static Patch patch_around(const Rows<W>& a, double scale, std::int64_t row);

  std::vector<Patch> patches_;
  std::int64_t owned_ = 0;
  std::unique_ptr<Ghosts> ghosts_;  // on several ranks, if any has a patch
};

}  // namespace treadle::detail
