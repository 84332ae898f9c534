#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

TEST(Lu, ShuffledRowsCostLittleFill) {
  const Csr<double> a = convection<double>(40, 0.1, 1).csr();
  std::vector<int> places(1600);
  std::iota(places.begin(), places.end(), 0);
  std::shuffle(places.begin(), places.end(), std::mt19937(1));
  Entries<double> shuffled(1600);
  for (int i = 0; i < 1600; ++i) {
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      shuffled.add(places[i], a.columns()[k], a.values()[k]);
    }
  }
  const Report report = checked_report(shuffled.csr(), {.method = Method::lu});
  const std::string& detail = report.choices.at(0).detail;
  EXPECT_LT(std::stoi(detail.substr(detail.find_first_of("123456789"))), 100'000) << detail;
}

TEST(Lu, TellsConsistentFromInconsistentOnAnyPattern) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const int size = 1 + static_cast<int>(random() % 25);
    const auto place = [&] { return static_cast<int>(random() % size); };
    Entries<double> entries(size);
    for (int k = size * (1 + place() % 3); k > 0; --k) {
      const int row = place();
      const int column = place();
      entries.add(row, column, 1 + place() % 3);
    }
    const Csr<double> a = entries.csr();
    SCOPED_TRACE(seed);
    checked_report(a);
    const auto b = random_vector<double>(size, seed);
    const auto [x, report] = solved(a, b);
    EXPECT_EQ(report.reason, true_residual(a, b, x) <= 1e-8 ? Reason::converged : Reason::singular)
        << steps_of(report);
  }
}

TEST(Lu, DoesNotBlameBWhenItsFactorsAreUseless) {
  // Under some of these limits the plain factors fit, but not the damped ones.
  int refusals = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    Entries<double> graph(60);
    for (int k = 0; k < 100; ++k) {
      const auto row = static_cast<int>(random() % 60);
      graph.add(row, static_cast<int>(random() % 60), 1);
    }
    const Csr<double> a = graph.csr();
    const SolverOptions cramped{.method = Method::lu, .max_memory = 6000 + 500 * seed};
    const Report report = solved(a, product(a, random_vector<double>(60, 1)), cramped).report;
    EXPECT_NE(report.reason, Reason::singular) << seed;
    refusals += report.reason == Reason::out_of_memory &&
                        report.choices.back().detail.find("damped") != std::string::npos
                    ? 1
                    : 0;
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace treadle::test
