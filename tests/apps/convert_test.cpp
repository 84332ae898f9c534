#include <gmock/gmock.h>

#include "apps/program.hpp"
#include "io/formats/npy_header.hpp"

namespace treadle::test {
namespace {

using Convert = Program;

TEST_F(Convert, CarriesAMatrixThroughEveryFormat) {
  std::string from = "poisson2d:3";
  for (const std::string name :
       {"a b.npz", "\xc3\xa4.petsc.gz", "c.npy", "d.txt", "e.npz", "f.mtx"}) {
    const Result result = run({"convert", from, path(name), "--json"});
    EXPECT_EQ(result.number("nonzeros"), 33) << name << result.err;
    from = path(name);
  }
  EXPECT_EQ(run({"convert", "poisson2d:3", "-"}).out, read("f.mtx"));
}

TEST_F(Convert, GivesVectorsThatTheOtherCommandsTake) {
  EXPECT_EQ(run({"convert", write("x.csv", "x\n1,2,3,4\n"), path("x.petsc")}).status, 0);
  EXPECT_EQ(run({"multiply", "poisson2d:2", "-x", path("x.petsc"), "-o", "-"}).out,
            "-1\n3\n7\n11\n");
  EXPECT_EQ(run({"scan", path("x.csv"), "-o", path("totals.petsc")}).status, 0);
  EXPECT_EQ(run({"scan", path("totals.petsc"), "--petsc-values", "float64"}).out, "1\n4\n10\n20\n");
}

TEST_F(Convert, ARefusalLeavesTheOldFile) {
  write("old.npy", "old");
  const std::string vast =
      write("vast.mtx", "%%MatrixMarket matrix coordinate real general\n1000000 2000000000 0\n");
  const Result result = run({"convert", vast, path("old.npy")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("does not fit in memory with all its zeros"));
  EXPECT_EQ(read("old.npy"), "old");
  EXPECT_THAT(run({"convert", vast, path("a.rb")}).err, testing::HasSubstr("gives no format"));
}

TEST_F(Convert, RoundsNoInteger) {
  const std::int64_t odd = 9'007'199'254'740'993;
  const std::string market = "%%MatrixMarket matrix ";
  for (const std::string& in :
       {std::string("0.5\n-9007199254740993\n"),
        market + "array integer general\n1 1\n9007199254740993\n",
        market + "coordinate integer general\n1 1 2\n1 1 9007199254740991\n1 1 2\n",
        detail::npy_header('i', sizeof odd, 1) +
            std::string(reinterpret_cast<const char*>(&odd), sizeof odd)}) {
    const Result result = run({"convert", write("a.txt", in), path("a.txt")});
    EXPECT_THAT(result.err, testing::HasSubstr(" round"));
    EXPECT_EQ(read("a.txt"), in);
  }
  run({"convert", write("a.txt", "9007199254740994\n9007199254740993.0\n"), path("a.txt")});
  EXPECT_EQ(read("a.txt"), "9007199254740994\n9007199254740992\n");
}

TEST_F(Convert, FillsInAPetscTriangleOnlyOnRequest) {
  Words convert{"convert", small_case("upper_blocks.petsc"), path("a.mtx"), "--json"};
  EXPECT_EQ(run(convert).status, 2);
  convert.insert(convert.end(), {"--petsc-symmetry", "symmetric"});
  EXPECT_EQ(run(convert).number("nonzeros"), 90);
}

}  // namespace
}  // namespace treadle::test
