#pragma once

#include <functional>
#include <span>

namespace treadle::detail {

/// Whether two arrays share any byte.
template <class A, class B>
bool overlap(std::span<A> a, std::span<B> b) {
  const auto before = [](const void* p, const void* q) { return std::less()(p, q); };
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) &&
         before(b.data(), a.data() + a.size());
}

}  // namespace treadle::detail
