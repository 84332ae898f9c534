#include "krylov/simd/pass.hpp"

#include <gtest/gtest.h>

#include "krylov/cg.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using Step = detail::cg_steps::UpdateResidual<double, const double*>;

TEST(Pass, MatchesAPlainLoopAndHasTheSameBitsAtEachWidth) {
  for (const std::int64_t size : {4, 35, 36, 1000}) {
    const auto q = random_vector<double>(size, 1);
    const auto m = random_vector<double>(size, 2);
    auto plain = random_vector<double>(size, 3);
    auto narrow = plain;
    auto widest = plain;
    const auto on = [&](std::vector<double>& r) {
      return Step{r.data(), q.data(), m.data(), 0.25, 1};
    };

    double r_z = 0;
    for (std::int64_t i = 3; i < size; ++i) r_z += on(plain)(i)[0];
    const auto sums = detail::pass::run(on(narrow), {3, size});
    EXPECT_EQ(detail::run_block(on(widest), {3, size}), sums);
    EXPECT_NEAR(sums[0], r_z, 1e-13 * r_z);
    EXPECT_EQ(narrow, plain);
    EXPECT_EQ(widest, plain);
  }
}

}  // namespace
}  // namespace treadle::test
