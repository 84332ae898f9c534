// The attempts that are planned for a device. That takes none.
#include <gtest/gtest.h>

#include "solve/prepared_matrix.hpp"
#include "solve/strategy.hpp"
#include "solve/systems.hpp"
#include "sparse/plan.hpp"

namespace treadle::test::strategies {
namespace {

using namespace detail;

std::string plan_for(const Entries<double>& entries, const SolverOptions& options = {}) {
  const DistCsr<double> a(entries.csr());
  PreparedMatrix<double> prepared(a, options, Team());
  prepared.forecast(Team());
  prepared.properties.on_device = true;
  prepared.properties.product_cycles = csr_product_cycles<double>(a.local);
  const Settings<double> settings(a.row_map, a.column_map, true, options, {});
  std::string text;
  for (const Attempt& attempt :
       plan_attempts(prepared.properties, options, settings.criterion, false)) {
    text.append(text.empty() ? "" : ", ").append(name(attempt.method)).append(" ");
    text.append(name(attempt.preconditioner));
  }
  return text;
}

TEST(DeviceStrategy, IsTheHostsWithoutFactors) {
  EXPECT_EQ(plan_for(diffusion<double>(30, 1e-3)),
            "cg amg, cg jacobi, minres jacobi, gmres jacobi");
  EXPECT_EQ(plan_for(diffusion<double>(30, 20)),
            "cg jacobi, cg amg, cg jacobi, minres jacobi, gmres jacobi");
  EXPECT_EQ(plan_for(saddle_point<double>(4, 1, 0.2)), "minres jacobi, gmres jacobi");
  EXPECT_EQ(plan_for(saddle_point<double>(4, 1, 0.2), {Method::fgmres}), "fgmres jacobi");
}

TEST(DeviceStrategy, JacobiAndMultigridStandInForIlu) {
  EXPECT_EQ(plan_for(convection<double>(30, 1e-3, 0.1)),
            "bicgstab amg, bicgstab jacobi, bicgstab amg, gmres jacobi");
  EXPECT_EQ(plan_for(convection<double>(30, 1, 1.9)),
            "bicgstab jacobi, bicgstab amg, gmres jacobi");
  EXPECT_EQ(plan_for(convection<double>(30, 1, 1.9), {Method::gmres}),
            "gmres jacobi, gmres amg, gmres jacobi");
}

}  // namespace
}  // namespace treadle::test::strategies
