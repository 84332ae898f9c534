#pragma once

#include <atomic>
#include <mutex>

#include "dist/host_matrix.hpp"
#include "sparse/plan.hpp"

namespace treadle::detail {

/// A matrix in one process that stays in compressed rows until `tune` is called. Factors need only
/// a few products, which would not repay a better format.
template <Scalar T>
class DeferredMatrix final : public MatrixOperator<T> {
 public:
  /// `a` must own its entries.
  DeferredMatrix(const DistCsr<T>& a, const Team& team)
      : MatrixOperator<T>(a), a_(a), team_(team) {}

  void tune() const override {
    const std::scoped_lock lock(mutex_);
    if (tuned_) return;
    held_ = make_host_matrix(a_, team_);
    tuned_ = held_.get();
  }

  void apply(const T* x, T* y) const override {
    if (const Operator<T>* const tuned = tuned_) return tuned->apply(x, y);
    for_rows(a_.local, team_, [=, a = a_.local](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        T sum{};
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
          sum += times(a.values[k], x[a.columns[k]]);
        y[i] = sum;
      }
    });
  }

  std::optional<Partial<1>> apply_dot(const T* x, T* y) const override {
    const Operator<T>* const tuned = tuned_;
    return tuned ? tuned->apply_dot(x, y) : Operator<T>::apply_dot(x, y);
  }

  void apply_adjoint(const T* x, T* y) const override {
    tune();
    tuned_.load()->apply_adjoint(x, y);
  }

  DistCsr<T> entries() const override { return a_; }
  std::int64_t nonzeros() const override { return a_.local.nonzeros(); }
  double cycles() const override { return csr_product_cycles<T>(a_.local); }

  bool update(const DistCsr<T>& a) override {
    a_ = a;
    return !held_ || held_->update(a);
  }

 private:
  DistCsr<T> a_;
  Team team_;
  mutable std::mutex mutex_;
  mutable AnyMatrix<T> held_;
  mutable std::atomic<const MatrixOperator<T>*> tuned_ = nullptr;
};

}  // namespace treadle::detail
