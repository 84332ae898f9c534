#include <gmock/gmock.h>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

class DeviceOption : public Program {
 protected:
  /// Runs `treadle-cuda` as it is built against the emulator.
  Result emulated(Words arguments, const std::string& variables = "") const {
    arguments.insert(arguments.end(), {"--device", "cuda"});
    return run(arguments, "exec env " + variables + " '" TREADLE_EMULATED_PROGRAM "' \"$@\"");
  }
};

TEST_F(DeviceOption, AnAbsentDeviceIsAnErrorAndNothingRuns) {
  const std::string column = write("in.txt", "1\n2\n");
  for (const Words& command :
       {Words{"multiply", "poisson2d:3"}, {"solve", "poisson2d:3"}, {"scan", column}}) {
    const Result result =
        run({command[0], command[1], "--device", "cuda", "--json", "-o", path("out.txt")},
            "export CUDA_VISIBLE_DEVICES=-1");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err,
                testing::ContainsRegex("NVIDIA driver|no CUDA device|where nvcc is found"));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(files(), Words{"in.txt"});
  }
}

TEST_F(DeviceOption, MultipliesAsTheProcessorDoes) {
  const std::string a =
      write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 3 5\n2 2 7\n");
  const Result result = emulated({"multiply", a, "--transpose", "-x", write("x.txt", "1\n10\n"),
                                  "--repeat", "2", "-o", path("y.txt"), "--json"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.text("device"), "an emulated GPU");
  EXPECT_EQ(result.text("format"), "merge-path-coded");
  EXPECT_EQ(read("y.txt"), run({"multiply", a, "--transpose", "-x", path("x.txt"), "-o", "-"}).out);
}

TEST_F(DeviceOption, SolvesAndTakesAGuess) {
  const Result result = emulated({"solve", "poisson2d:8", "-o", path("x.npy"), "--json"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.text("preconditioner"), "jacobi");
  EXPECT_EQ(run({"solve", "poisson2d:8", "--x0", path("x.npy"), "--json"}).number("iterations"), 0);
  EXPECT_EQ(
      emulated({"solve", "poisson2d:8", "--x0", path("x.npy"), "--json"}).number("iterations"), 0);
  EXPECT_EQ(emulated({"solve", "poisson2d:8", "--max-iterations", "1"}).status, 1);
}

TEST_F(DeviceOption, TakesTheIterationsThatTheProcessorDoes) {
  for (const char* const preconditioner : {"none", "jacobi", "chebyshev"}) {
    const Words words{"solve",        "poisson2d:12", "--method=cg", "--precond",
                      preconditioner, "--json",       "--rtol=1e-8"};
    EXPECT_EQ(emulated(words).number("iterations"), run(words).number("iterations"));
  }
}

TEST_F(DeviceOption, MultigridTakesNearNullVectorsAndCoordinates) {
  std::string values;
  for (int i = 0; i < 144; ++i) values += std::to_string(1 + i % 12) + "\n";
  // As coordinates, half as many values give each node two unknowns.
  const std::string points = write("points.txt", values.substr(0, values.size() / 2));
  const Words plain{"solve", "poisson2d:12", "--precond=amg", "--json", "--rtol=1e-8"};
  for (const Words& hint :
       {Words{"--near-null", write("v.txt", values)}, {"--coordinates", points}}) {
    Words words = plain;
    words.insert(words.end(), hint.begin(), hint.end());
    const Result result = emulated(words);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.number("iterations"), run(words).number("iterations"));
    EXPECT_NE(result.number("residual"), emulated(plain).number("residual"));
  }
}

TEST_F(DeviceOption, ScansAsTheProcessorDoes) {
  const std::string keys = write("keys.txt", "a\na\nb\nb\nb\n");
  for (const char* const values :
       {"3\n-1\n4\n1\n-5\n", "0.5\n-1.5\n4\n0.25\n8\n", "1\n2\n1e-200\n1e-200\n-1e200\n"}) {
    for (const char* const op : {"sum", "product", "min", "max"}) {
      const Words words{"scan", write("in.txt", values), "--op", op, "--by", keys};
      EXPECT_EQ(emulated(words).out, run(words).out) << op;
    }
  }
  const Result overflow =
      emulated({"scan", write("in.txt", "1e200\n2\n1e200\n"), "--op", "product"});
  EXPECT_THAT(overflow.err, HasSubstr("overflows double precision"));
}

TEST_F(DeviceOption, AProductIsCarriedFromBatchToBatch) {
  std::string values = "1e-300\n";
  for (int i = 0; i < 1 << 18; ++i) values += "1\n";
  const Result result =
      emulated({"scan", write("in.txt", values + "1e300\n1e300\n"), "--op", "product", "--json"});
  EXPECT_DOUBLE_EQ(result.number("last"), 1e300);
}

TEST_F(DeviceOption, RefusalsHaveStatusTwo) {
  const auto refusal = [](const Result& result) {
    return result.status == 2 ? result.err : "accepted";
  };
  const std::string complex =
      write("c.mtx", "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 2 1\n");
  EXPECT_THAT(refusal(emulated({"multiply", complex})), HasSubstr("only real numbers"));
  EXPECT_THAT(refusal(emulated({"solve", "poisson2d:9", "--precond", "ilu0"})),
              HasSubstr("does not run on a GPU"));
  EXPECT_THAT(refusal(emulated({"solve", "poisson2d:99"}, "TREADLE_EMULATED_MEMORY=300000")),
              HasSubstr("too little device memory"));
  EXPECT_THAT(refusal(run({"solve", "poisson2d:9", "--device", "cuda"},
                          "export OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2")),
              HasSubstr("without mpirun"));
  EXPECT_THAT(refusal(run({"solve", "poisson2d:9", "--device", "gpu"})), HasSubstr("cpu, cuda"));
}

}  // namespace
}  // namespace treadle::test
