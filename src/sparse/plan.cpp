#include "sparse/plan.hpp"

namespace treadle::detail {

template <Scalar T>
Plan<T> make_plan(const Rows<T>& a, std::int64_t /*expected_products*/, const Team& /*team*/) {
  return {.cycles = 2 * a.nonzeros() + 8 * a.rows, .reason = "Compressed rows need no set-up."};
}

#define TREADLE_INSTANTIATE(T) \
  template Plan<T> make_plan(const Rows<T>&, std::int64_t, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
