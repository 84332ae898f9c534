#include "solve/setup_cache.hpp"

#include <algorithm>
#include <atomic>

#include "core/os/clock.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {

template <Scalar T>
SetupCache<T>::SetupCache(const System<T>& system, const Settings<T>& settings)
    : system_(system),
      settings_(settings),
      costs_(system.properties(), settings.options.expected_solves),
      attempts_(plan_attempts(system.properties(), settings.options, settings.criterion,
                              settings.has_near_null)),
      setups_(attempts_.size()),
      outlook_{costs_.factors_at_best()} {}

template <Scalar T>
void SetupCache<T>::refresh(const PrecondMatrix<T>& a) {
  auto old = std::exchange(setups_, decltype(setups_)(attempts_.size()));
  outlook_ = {costs_.factors_at_best()};
  for (std::size_t index = 0; index < old.size(); ++index) {
    const double start = clock_seconds();
    if (!old[index] || !old[index]->refresh(a)) continue;
    old[index]->seconds = clock_seconds() - start;
    old[index]->inherited = true;
    setups_[index] = old[index];
    first_ = index;
  }
  old.clear();
  first_usable(&a.csr);
}

template <Scalar T>
void SetupCache<T>::adopt(AnyDirectSolver<T> factors) {
  setups_.front() = std::make_shared<Setup<T>>(Setup<T>{.method = attempts_.front().method,
                                                        .detail = factors->describe(),
                                                        .factors = std::move(factors)});
}

template <Scalar T>
void SetupCache<T>::share_preconditioner(const SetupCache& twin) {
  const std::scoped_lock lock(twin.mutex_);
  const auto kept =
      std::ranges::find_if(twin.setups_, [](const auto& setup) { return setup && setup->precond; });
  if (kept == twin.setups_.end()) return;
  const Attempt& theirs = twin.attempts_[kept - twin.setups_.begin()];
  const auto own = std::ranges::find_if(attempts_, [&](const Attempt& attempt) {
    return attempt.method == theirs.method && attempt.preconditioner == theirs.preconditioner;
  });
  if (own == attempts_.end()) return;
  first_ = own - attempts_.begin();
  setups_[first_] = *kept;
  iterations_per_digit_ = twin.iterations_per_digit_;
}

template <Scalar T>
std::shared_ptr<const Setup<T>> SetupCache<T>::first_usable(const DistCsr<T>* entries) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Setup<T>> setup = cached(first_, entries);
  for (std::size_t index = first_ + 1; setup->skipped && index < attempts_.size(); ++index) {
    if (!attempts_[index].only_if_indefinite) setup = cached(index, entries);
  }
  return setup;
}

template <Scalar T>
const std::shared_ptr<Setup<T>>& SetupCache<T>::cached(std::size_t index,
                                                       const DistCsr<T>* entries) {
  if (setups_[index]) return setups_[index];
  for (auto& other : setups_) {
    if (other && other->preconditioner()) other.reset();
  }
  system_.range().trim();
  const double start = clock_seconds();
  setups_[index] =
      std::make_shared<Setup<T>>(set_up(attempts_[index], system_, settings_, entries, outlook_));
  setups_[index]->seconds = clock_seconds() - start;
  return setups_[index];
}

template <Scalar T>
std::size_t SetupCache<T>::first() const {
  const std::scoped_lock lock(mutex_);
  return first_;
}

template <Scalar T>
std::shared_ptr<const Setup<T>> SetupCache<T>::at(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  return cached(index, nullptr);
}

template <Scalar T>
Allowance SetupCache<T>::allowance_of(const Attempt& attempt) const {
  if (is_direct(attempt.method)) return {};  // its factors have been paid for
  const std::scoped_lock lock(mutex_);
  const double iterations =
      std::min(attempt.budget, attempt.patience * outlook_.cycles / costs_.solves()) /
      costs_.iteration(attempt.method, attempt.preconditioner);
  const bool has_rival = std::isfinite(outlook_.cycles);
  return {iterations,
          iterations * (has_rival ? tuning::kShareOnShortTrial : tuning::kShareOnTrial)};
}

template <Scalar T>
double SetupCache<T>::claim_seconds(const Setup<T>& setup) {
  return std::atomic_ref(setup.seconds).exchange(0);
}

template <Scalar T>
double SetupCache<T>::inherited_iterations(double digits) const {
  const std::scoped_lock lock(mutex_);
  if (iterations_per_digit_ == 0) return tuning::kIterationsWithoutRecord;
  return tuning::kMostDegradation * iterations_per_digit_ * digits + tuning::kSpareIterations;
}

template <Scalar T>
void SetupCache<T>::forget(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  setups_[index].reset();
}

template <Scalar T>
void SetupCache<T>::record_success(std::size_t index, bool failed, double iterations_per_digit) {
  const std::scoped_lock lock(mutex_);
  if (failed) first_ = index;
  if (iterations_per_digit_ == 0 || (setups_[index] && !setups_[index]->inherited)) {
    iterations_per_digit_ = iterations_per_digit;
  }
}

TREADLE_INSTANTIATE_CLASS(SetupCache);

}  // namespace treadle::detail
