#include <gmock/gmock.h>

#include <sstream>

#include <treadle/treadle.hpp>

// Outside the namespace, as a user's program is.
TEST(Printing, GivesTheNamesOfEnumerators) {
  std::ostringstream text;
  const auto print = [&](auto... values) { ((text << values << ' '), ...); };
  print(treadle::Method::pipelined_cg, treadle::Preconditioner::automatic,
        treadle::Reason::too_slow, treadle::FactorKind::ldlt, treadle::CholeskyOrdering::least_fill,
        treadle::Operation::adjoint, treadle::Order::row_major, treadle::SymmetryTest::hermitian,
        treadle::Layout::cyclic_grid, treadle::Exchange::ring, treadle::ScanAlgorithm::two_level,
        treadle::ScanOperation::max, treadle::PetscValues::float32,
        treadle::PetscSymmetry::general);
  EXPECT_EQ(
      text.str(),
      "pipelined-cg auto too-slow ldlt least-fill adjoint row-major hermitian cyclic-grid ring "
      "two-level max float32 general ");
}

TEST(Printing, CountsRowsAsTheProgramAsks) {
  const auto refusal = [] {
    std::vector<double> x(2);
    try {
      treadle::Solver<double>(treadle::poisson(1, 2)).solve(std::vector<double>{1, NAN}, x);
    } catch (const treadle::Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  {
    const treadle::MessageNumbering numbering(1);
    EXPECT_THAT(refusal(), testing::EndsWith("row 2 (counted from 1)"));
  }
  EXPECT_THAT(refusal(), testing::EndsWith("row 1 (counted from 0)"));
}
