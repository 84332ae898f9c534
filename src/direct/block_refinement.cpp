#include "direct/block_refinement.hpp"

#include <algorithm>
#include <cfloat>
#include <vector>

#include "core/supervision.hpp"
#include "sparse/csr/precise_residual.hpp"

namespace treadle::detail {
namespace {

/// One right-hand side.
template <Scalar T>
class Iterate {
 public:
  using W = Wide<T>;

  /// An adjoint is solved as the transpose, for the conjugates.
  Iterate(const RefinedMatrix<W>& a, const T* b, T* x, bool conjugates)
      : a_(&a), b_(b), x_(x), conjugates_(conjugates), values_(a.csr.local.rows) {}

  void write_residual(W* r, const Team& team) const {
    for_rows(a_->csr.local, team, [&](std::int64_t first, std::int64_t end) {
      for (std::int64_t i = first; i < end; ++i) r[i] = turned(b_[i]);
      if (steps_ > 0) subtract_rounded(a_->csr.local, values_.data(), r, first, end);
    });
  }

  /// Returns whether that was the last step.
  bool add(const W* correction) {
    const auto sizes =
        a_->parts.reduce(Components::Side::columns, Largest(), [&](std::int64_t j, int) {
          values_[j] = steps_ == 0 ? correction[j] : values_[j] + correction[j];
          return std::array{max_norm(correction[j]), max_norm(values_[j])};
        });
    const double before = std::exchange(change_, 0);
    for (const auto [step, size] : sizes) {
      if (step > 0) change_ = Largest()(change_, step / std::max(size, DBL_MIN / DBL_EPSILON));
    }
    // The next correction would be smaller again by the rate at which they fall.
    const double rate = ++steps_ == 1 ? 0 : change_ / before;
    const double promised = kDefaultError<T>;
    stalls_ += rate <= 0.5 ? 0 : 1;
    return change_ <= promised / tuning::kCorrectionMargin ||
           (steps_ > 1 && change_ <= tuning::kMostLastCorrection * promised &&
            change_ * rate <= promised / tuning::kNextCorrectionMargin) ||
           stalls_ == tuning::kMostStalledSteps || std::isinf(change_);
  }

  /// Returns whether x has a digit, or is beyond the range.
  bool finish() const {
    for (std::int64_t j = 0; j < values_.size(); ++j) x_[j] = T(turned(values_[j]));
    return change_ < tuning::kMostStalledChange || std::isinf(change_);
  }

 private:
  W turned(W value) const { return conjugates_ ? conjugate(value) : value; }

  const RefinedMatrix<W>* a_;
  const T* b_;
  T* x_;
  bool conjugates_;
  Buffer<W> values_;
  int steps_ = 0;
  int stalls_ = 0;
  double change_ = 1;  // the last correction over x, in the part where that is largest
};

}  // namespace

template <Scalar T>
bool solve_refined(const Decomposition<Wide<T>>& factors, const RefinedMatrix<Wide<T>>& a,
                   const T* b, T* x, const SubstitutionOptions& options, const Team& team) {
  const std::int64_t rows = a.csr.local.rows;
  const Operation operation = std::min(options.operation, Operation::transpose);
  Buffer<Wide<T>> work(rows * std::min<std::int64_t>(options.vectors, tuning::kRhsBatch));
  std::vector<Iterate<T>> open;
  bool have_digits = true;
  for (std::int64_t next = 0; next < options.vectors || !open.empty();) {
    for (; next < options.vectors && std::ssize(open) < tuning::kRhsBatch; ++next)
      open.emplace_back(a, b + next * rows, x + next * rows,
                        options.operation == Operation::adjoint);
    Supervision::checkpoint();
    for (std::int64_t k = 0; k < std::ssize(open); ++k)
      open[k].write_residual(work.data() + k * rows, team);
    factors.solve(work.data(), work.data(), std::ssize(open), operation);
    for (auto k = std::ssize(open); k-- > 0;) {
      if (!open[k].add(work.data() + k * rows)) continue;
      have_digits &= open[k].finish();
      open.erase(open.begin() + k);
    }
  }
  return have_digits;
}

TREADLE_INSTANTIATE_FUNCTION(solve_refined);

}  // namespace treadle::detail
