// The patches of patches.hpp on a back end that cannot take them one by one: multicolour Schwarz,
// with two passes for each colour and an element for each row of a patch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "krylov/space.hpp"
#include "precond/amg/patches.hpp"

namespace treadle::detail {

namespace patch_steps {

template <Scalar L>
using Slot = typename ColouredPatches<Wide<L>>::Slot;

/// rest = r - A x, in the slots from `first` on
template <Scalar L>
struct Residual {
  Wide<L>* rest;
  const L* r;
  const L* x;
  const Slot<L>* slots;
  const std::int32_t* columns;
  const Wide<L>* values;
  std::int64_t first;

  constexpr void operator()(std::int64_t i) const {
    const Slot<L>* const slot = slots + first + i;
    Wide<L> sum = r[slot->row];
    for (auto k = slot[0].first_entry; k < slot[1].first_entry; ++k)
      sum -= values[k] * Wide<L>(x[columns[k]]);
    rest[first + i] = sum;
  }
};

/// x += the inverse of the patch times its rest
template <Scalar L>
struct Correct {
  L* x;
  const Wide<L>* rest;
  const Slot<L>* slots;
  const Wide<L>* weights;

  constexpr void operator()(std::int64_t i) const {
    const Slot<L> slot = slots[i];
    Wide<L> sum{};
    for (std::int32_t j = 0; j < slot.size; ++j)
      sum += weights[slot.first_weight + j] * rest[slot.first_slot + j];
    x[slot.row] += static_cast<L>(sum);
  }
};

}  // namespace patch_steps

/// For a back end whose mirrors are copies, and whose space serves one thread at a time. It borrows
/// the space.
template <class Backend, Scalar L>
class MulticolourPatches {
 public:
  using W = Wide<L>;

  MulticolourPatches(const SpaceOf<Backend, L>& space, const ColouredPatches<W>& patches)
      : space_(space),
        offsets_(patches.offsets),
        slots_(std::span(patches.slots)),
        columns_(std::span(patches.columns)),
        values_(std::span(patches.values)),
        weights_(std::span(patches.weights)),
        rest_(patches.offsets.back()) {}

  /// As Patches::relax.
  void relax(const L* r, L* x, Sweep sweep) const {
    const std::int64_t colours = std::ssize(offsets_) - 1;
    for (std::int64_t step = 0; step < colours; ++step) {
      const std::int64_t colour = sweep == Sweep::down ? step : colours - 1 - step;
      const std::int64_t first = offsets_[colour];
      const std::int64_t count = offsets_[colour + 1] - first;
      space_.run_over(count, patch_steps::Residual<L>{rest_.data(), r, x, slots_.data(),
                                                      columns_.data(), values_.data(), first});
      space_.run_over(
          count, patch_steps::Correct<L>{x, rest_.data(), slots_.data() + first, weights_.data()});
    }
  }

 private:
  const SpaceOf<Backend, L>& space_;
  std::vector<std::int64_t> offsets_;
  MirrorOf<Backend, patch_steps::Slot<L>> slots_;
  MirrorOf<Backend, std::int32_t> columns_;
  MirrorOf<Backend, W> values_;
  MirrorOf<Backend, W> weights_;
  MirrorOf<Backend, W> rest_;  // work space, with a value for each slot
};

}  // namespace treadle::detail
