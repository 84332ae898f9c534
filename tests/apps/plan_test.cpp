#include <gmock/gmock.h>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

class Plan : public Program {
 protected:
  std::string machine_with(const std::string& network) const {
    return write("machine.json",
                 R"({"version": 1, "network": {)" + network +
                     R"(}, "cores": [{"product_speed": 1e9, "memory_bandwidth": 1e10}]})");
  }

  /// The key of a prediction, with a slash at its end.
  static std::string way(const Result& plan, int ranks, const std::string& layout,
                         const std::string& exchange) {
    for (std::size_t i = 0;; ++i) {
      std::string key = "predictions/" + std::to_string(i) + "/";
      if (plan.number(key + "ranks") == ranks && plan.text(key + "layout") == layout &&
          plan.text(key + "exchange") == exchange) {
        return key;
      }
    }
  }
};

TEST_F(Plan, EvaluatesTheClosedForms) {
  Words words{"plan",    "--json", "--rows",      "25210", "--value-bytes", "4",
              "--flops", "30e6",   "--bandwidth", "5e6",   "--per-column",  "7"};
  const Result reference = run(words);
  EXPECT_NEAR(reference.number("optimal_ranks"), 0.40, 0.005);
  EXPECT_DOUBLE_EQ(reference.number("break_even_per_column"), 12);
  EXPECT_EQ(reference.number("best_ranks"), 1);
  EXPECT_EQ(reference.text("advice"), "use one rank");
  words.back() = "13";
  EXPECT_EQ(run(words).number("best_ranks"), 16);
  EXPECT_THAT(run({"plan", "--rows", "5"}).err, HasSubstr("needs a matrix, or else all of"));
}

TEST_F(Plan, CountsWhatAGridOfPointsSends) {
  const Result plan = run({"plan", "poisson2d:12", "--ranks", "2", "--json"});
  const auto traffic = [&](const std::string& layout, const std::string& exchange) {
    const std::string key = way(plan, 2, layout, exchange);
    return std::pair(plan.number(key + "volume"), plan.number(key + "messages"));
  };
  EXPECT_EQ(traffic("rows", "neighbours"), std::pair(24.0, 2.0));
  EXPECT_EQ(traffic("columns", "neighbours"), std::pair(24.0, 2.0));
  EXPECT_EQ(traffic("cyclic-rows", "neighbours"), std::pair(144.0, 2.0));
  EXPECT_EQ(traffic("columns", "overlapped"), std::pair(144.0, 2.0));
  EXPECT_EQ(traffic("columns", "ring"), std::pair(288.0, 2.0));
  EXPECT_EQ(plan.size("predictions"), 1 + 7 + 2 * 5);
  // From 2 to 64, and then 128, 256 and 300.
  EXPECT_EQ(run({"plan", "poisson2d:2", "--ranks", "300", "--json"}).size("predictions"),
            1 + 66 * 17);
}

TEST_F(Plan, AdvisesMoreRanksOnlyWhereTheNetworkAllows) {
  const auto plan = [&](const std::string& network) {
    return run({"plan", "poisson2d:60", "--ranks", "4", "--machine", machine_with(network),
                "--json", "--plot", path("plan.svg")});
  };
  EXPECT_EQ(plan(R"("latency": 1e-9, "bandwidth": 1e12)").number("best_ranks"), 4);
  EXPECT_EQ(plan(R"("latency": 1e-3, "bandwidth": 1e7)").text("advice"), "use one rank");
  EXPECT_EQ(plan(R"("latency": 1e-9, "bandwidth": 1e5, "duplex": 0.9)").number("best_ranks"), 1);
  EXPECT_THAT(read("plan.svg"), HasSubstr(">columns, ring<"));
}

TEST_F(Plan, HidesMessagesBehindTheInteriorAlone) {
  const auto seconds = [&](const std::string& latency, const std::string& layout) {
    const std::string machine =
        machine_with(R"("bandwidth": 1e20, "overlap": 1, "latency": )" + latency);
    const Result plan =
        run({"plan", "poisson2d:100", "--ranks", "2", "--machine", machine, "--json"});
    return plan.number(way(plan, 2, layout, "neighbours") + "seconds");
  };
  for (const std::string layout : {"rows", "columns"}) {
    EXPECT_NEAR(seconds("1e-6", layout), seconds("0", layout), 1e-9);
    EXPECT_GT(seconds("1", layout), 1);
  }
}

TEST_F(Plan, PricesAFormatByItsOwnSpeed) {
  const auto seconds = [&](const std::string& more) {
    const std::string machine = write("machine.json", R"({"version": 2, )" + more + R"(,
        "cores": [{"product_speed": 1e9, "memory_bandwidth": 1e10}]})");
    return run({"plan", "poisson2d:100", "--ranks", "1", "--machine", machine, "--json"})
        .number("predictions/0/seconds");
  };
  const std::string format = run({"info", "poisson2d:100", "--json"}).text("format");
  const double typical = seconds(R"("cache_bytes": 1e9)");
  EXPECT_NEAR(seconds(R"("formats": {")" + format + R"(": {"cached": 2}})"), typical / 2, 1e-9);
  EXPECT_GT(seconds(R"("cache_bytes": 1e3)"), typical);
}

TEST_F(Plan, LabelsASolveThatItExtrapolates) {
  const Result own = run({"plan", "poisson3d:20", "--solve", "--rtol", "1e-6", "--json"});
  EXPECT_EQ(own.size("predictions"), 5);
  const Result large = run({"plan", "poisson3d:20", "--solve", "--ranks", "100000", "--rows",
                            "1e10", "--plot", path("plan.svg")});
  EXPECT_THAT(large.out, testing::AllOf(HasSubstr("extrapolated to 10,000,000,000 rows"),
                                        HasSubstr("\n100,000 ")));
  EXPECT_THAT(read("plan.svg"), HasSubstr("extrapolated"));
  EXPECT_THAT(run({"plan", "poisson3d:20", "--rows", "1e6"}).err, HasSubstr("needs --solve"));
  EXPECT_THAT(run({"plan", "poisson3d:20", "--ranks", "5000"}).err, HasSubstr("1 to 4096"));
}

TEST_F(Plan, NamesTheFaultOfAMachineFile) {
  const auto refusal = [&](const std::string& file) {
    const Result result = run({"plan", "poisson2d:3", "--machine", file});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(file));
    return result.err;
  };
  EXPECT_THAT(refusal(machine_with(R"("latency": 1e-6)")), HasSubstr(R"("bandwidth" is missing)"));
  EXPECT_THAT(refusal(machine_with(R"("latency": "2 us")")), HasSubstr(R"(not "2 us")"));
  EXPECT_THAT(refusal(machine_with(R"("Latency": 1)")), HasSubstr(R"("Latency" is no key)"));
  EXPECT_THAT(refusal(write("new.json", R"({"version": 3})")), HasSubstr("versions 1 to 2"));
  EXPECT_THAT(refusal(write("cut.json", "{\n\"version\": ")), HasSubstr("line 2"));
}

TEST_F(Plan, ReadsWhatCalibrateWrites) {
  const Result measured = run({"calibrate", "--threads", "1", "-o", path("node.json"), "--json"});
  EXPECT_EQ(measured.out, read("node.json"));
  EXPECT_EQ(measured.number("version"), 2);
  EXPECT_GT(measured.number("cache_bytes"), 1e6);
  for (const std::string format : {"csr", "diagonals", "symmetric-diagonals", "blocks",
                                   "symmetric-blocks", "slices", "clusters", "panels"})
    EXPECT_NE(measured.number("formats/" + format + "/streamed"), 1) << format;
  EXPECT_EQ(measured.size("cores"), 1);
  EXPECT_THAT(run({"plan", "poisson2d:3", "--machine", path("node.json")}).out,
              HasSubstr("with a typical network"));
}

}  // namespace
}  // namespace treadle::test
