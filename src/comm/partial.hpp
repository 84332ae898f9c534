#pragma once

#include <array>
#include <cstddef>

namespace treadle::detail {

template <std::size_t N>
using Sums = std::array<double, N>;

/// Sums over one rank's elements. Only a space (see krylov/space.hpp) can read them, so no method
/// can forget the allreduce.
template <std::size_t N>
class [[nodiscard]] Partial {
 public:
  explicit Partial(const Sums<N>& sums) : sums_(sums) {}

 private:
  friend class Reducer;
  Sums<N> sums_;
};

/// The base of a space.
class Reducer {
 protected:
  template <std::size_t N>
  static Sums<N> own_sums(const Partial<N>& partial) {
    return partial.sums_;
  }
};

}  // namespace treadle::detail
