// Gives the rows of a square matrix, and the elements of its vectors, to other ranks and in another
// order. All calls are collective.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// Where a row is to go. On its new rank, rows are in the order of `run`, and then of `place`.
struct NewPlace {
  std::int64_t rank;
  std::int64_t run;
  std::int64_t place;
};

/// The plan. Copies are cheap.
class Migration {
 public:
  /// Takes a destination for each index that this rank owns.
  Migration(const IndexMap& from, std::span<const NewPlace> destinations, const Team& team);

  const IndexMap& to() const { return to_; }

  template <Scalar T>
  DistCsr<T> moved(const DistCsr<T>& a, const Team& team) const;

  /// For so many vectors, one after another.
  template <class U>
  std::vector<U> moved(std::span<const U> vectors, int count) const;

 private:
  template <class U>
  friend class Mover;

  IndexMap to_;
  IndexMap from_;  // with the indices that come from other ranks as its ghosts
  std::shared_ptr<const Buffer<std::int32_t>> sources_;  // of each new index, in `from_`
};

/// Runs a migration on vectors, one at a time. Only its construction can fail.
template <class U>
class Mover {
 public:
  explicit Mover(const Migration& plan)
      : plan_(plan),
        arrivals_(std::ssize(plan.from_.ghosts())),
        exchange_(plan_.from_.comm(), plan_.from_.halo()) {}
  Mover(const Mover&) = delete;
  Mover& operator=(const Mover&) = delete;
  ~Mover() = default;

  void forward(const U* from, U* to) const {
    exchange_.start_forward(from, arrivals_.data());
    exchange_.finish_forward();
    const std::int64_t owned = plan_.from_.owned();
    for (const std::int32_t i : *plan_.sources_) *to++ = i < owned ? from[i] : arrivals_[i - owned];
  }

  void back(const U* to, U* from) const {
    const std::int64_t owned = plan_.from_.owned();
    for (const std::int32_t i : *plan_.sources_)
      (i < owned ? from[i] : arrivals_[i - owned]) = *to++;
    exchange_.start_reverse(arrivals_.data());
    exchange_.finish_reverse(from, [](const U& /*old*/, const U& sent) { return sent; });
  }

 private:
  Migration plan_;
  mutable Buffer<U> arrivals_;
  mutable HaloExchange<U> exchange_;
};

template <class U>
std::vector<U> Migration::moved(std::span<const U> vectors, int count) const {
  std::vector<U> result(count * to_.owned());
  const Mover<U> mover(*this);
  for (int j = 0; j < count; ++j)
    mover.forward(vectors.data() + j * from_.owned(), result.data() + j * to_.owned());
  return result;
}

}  // namespace treadle::detail
