#include "precond/amg/patches.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "direct/dense/inverse.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {
namespace {

struct RowList {
  std::vector<std::int64_t> rows;
  double entries = 0;  // that their patches would read, roughly

  friend RowList operator+(RowList a, const RowList& b) {
    a.rows.insert(a.rows.end(), b.rows.begin(), b.rows.end());
    return {std::move(a.rows), a.entries + b.entries};
  }
};

template <Scalar W>
std::vector<std::int64_t> rows_to_patch(const DistCsr<W>& matrix, const Team& team) {
  const Rows<W>& a = matrix.local;
  const double most = tuning::kMostPatchShare * static_cast<double>(matrix.nonzeros());
  RowList all = sum_over_rows(a, team, [&](std::int64_t first, std::int64_t end) {
    RowList found;
    for (std::int64_t i = first; i < end && found.entries <= most; ++i) {
      double sum = 0;
      double diagonal = 0;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        sum += std::abs(a.values[k]);
        diagonal += a.columns[k] == i ? std::abs(a.values[k]) : 0;
      }
      if (sum <= tuning::kPatchedRowSum * diagonal || diagonal == 0 ||
          a.length(i) > tuning::kLargestPatch)
        continue;
      found.rows.push_back(i);
      found.entries += static_cast<double>(a.length(i) * a.length(i));
    }
    return found;
  });
  if (matrix.comm().reduce(all.entries) > most) return {};
  return std::move(all.rows);
}

}  // namespace

template <Scalar L>
Patches<L>::Patches(const DistCsr<W>& a, double scale, const Team& team) : owned_(a.local.rows) {
  for (const std::int64_t row : rows_to_patch(a, team))
    patches_.push_back(patch_around(a.local, scale, row));
  if (!a.is_whole() && a.comm().any(!patches_.empty()))
    ghosts_ = std::make_unique<Ghosts>(a.column_map);
}

template <Scalar L>
auto Patches<L>::patch_around(const Rows<W>& a, double scale, std::int64_t row) -> Patch {
  Patch patch;
  for (const std::int32_t i : a.columns_of(row)) {
    if (i < a.rows && a.length(i) <= 4 * tuning::kLargestPatch) patch.rows.push_back(i);
  }
  for (const std::int32_t i : patch.rows) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      patch.entries.emplace_back(a.columns[k], a.values[k] * scale);
    }
    patch.ends.push_back(patch.entries.size());
    for (const std::int32_t j : patch.rows) patch.inverse.push_back(value_at(a, i, j) * scale);
  }
  invert_dense<W>(patch.inverse, static_cast<int>(patch.rows.size()), tuning::kNullPatchPivot);
  return patch;
}

template <Scalar L>
void Patches<L>::relax(const L* r, L* x, Sweep sweep) const {
  if (ghosts_) {
    ghosts_->exchange.start_forward(x, ghosts_->values.data());
    ghosts_->exchange.finish_forward();
  }
  const auto at = [&](std::int32_t j) {
    return W(j < owned_ ? x[j] : ghosts_->values[j - owned_]);
  };
  std::array<W, tuning::kLargestPatch> rest{};
  for (std::size_t step = 0; step < patches_.size(); ++step) {
    const Patch& patch = patches_[sweep == Sweep::down ? step : patches_.size() - 1 - step];
    const std::size_t size = patch.rows.size();
    for (std::size_t i = 0, k = 0; i < size; ++i) {
      W sum = r[patch.rows[i]];
      for (; k < patch.ends[i]; ++k) sum -= patch.entries[k].second * at(patch.entries[k].first);
      rest[i] = sum;
    }
    for (std::size_t i = 0; i < size; ++i) {
      W sum{};
      for (std::size_t j = 0; j < size; ++j) sum += patch.inverse[i * size + j] * rest[j];
      x[patch.rows[i]] += static_cast<L>(sum);
    }
  }
}

template <Scalar L>
auto Patches<L>::coloured() const -> ColouredPatches<W> {
  ColouredPatches<W> all;
  if (patches_.empty()) return all;
  std::vector<const Patch*> left;
  left.reserve(patches_.size());
  for (const Patch& patch : patches_) left.push_back(&patch);
  // For each unknown, the last colour to do so.
  std::vector<int> writes(owned_, -1);
  std::vector<int> reads(owned_, -1);
  for (int colour = 0; !left.empty(); ++colour) {
    const auto is_written = [&](const auto& entry) { return writes[entry.first] == colour; };
    const auto is_used = [&](std::int32_t i) { return reads[i] == colour || writes[i] == colour; };
    for (const Patch* const patch : std::exchange(left, {})) {
      if (std::ranges::any_of(patch->rows, is_used) ||
          std::ranges::any_of(patch->entries, is_written)) {
        left.push_back(patch);
        continue;
      }
      for (const std::int32_t i : patch->rows) writes[i] = colour;
      for (const auto& entry : patch->entries) reads[entry.first] = colour;
      append(*patch, all);
    }
    all.offsets.push_back(std::ssize(all.slots));
  }
  all.slots.push_back({std::ssize(all.values)});
  return all;
}

template <Scalar L>
void Patches<L>::append(const Patch& patch, ColouredPatches<W>& all) {
  const std::int64_t first_slot = std::ssize(all.slots);
  const auto size = static_cast<std::int32_t>(patch.rows.size());
  std::size_t k = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    all.slots.push_back({std::ssize(all.values), std::ssize(all.weights) + i * size, first_slot,
                         size, patch.rows[i]});
    for (; k < patch.ends[i]; ++k) {
      all.columns.push_back(patch.entries[k].first);
      all.values.push_back(patch.entries[k].second);
    }
  }
  all.weights.insert(all.weights.end(), patch.inverse.begin(), patch.inverse.end());
}

TREADLE_INSTANTIATE_CLASS(Patches);

}  // namespace treadle::detail
