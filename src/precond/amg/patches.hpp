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

/// Patches in flat arrays, colour by colour. No patch reads what another of its colour writes, so
/// they can be relaxed at once.
template <Scalar W>
struct ColouredPatches {
  /// A row of a patch. Its entries end where those of the next slot begin.
  struct Slot {
    std::int64_t first_entry;
    std::int64_t first_weight = 0;  ///< of its row of the patch's inverse
    std::int64_t first_slot = 0;    ///< of its patch
    std::int32_t size = 0;          ///< of its patch
    std::int32_t row = 0;
  };

  std::vector<std::int64_t> offsets = {0};  ///< of the colours, among the slots
  std::vector<Slot> slots;                  ///< with one more, which ends the entries
  std::vector<std::int32_t> columns;
  std::vector<W> values;
  std::vector<W> weights;
};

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

  /// By a greedy colouring, in the order of a sweep down. Only in one process.
  ColouredPatches<W> coloured() const;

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
  static void append(const Patch& patch, ColouredPatches<W>& all);

  std::vector<Patch> patches_;
  std::int64_t owned_ = 0;
  std::unique_ptr<Ghosts> ghosts_;  // on several ranks, if any has a patch
};

}  // namespace treadle::detail
