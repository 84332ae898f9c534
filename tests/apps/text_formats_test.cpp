// One system, K x = b with x = (1, 2, 3), as other programs save it.
#include <gmock/gmock.h>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

class TextFormats : public Program {
 protected:
  static std::string sample(const std::string& name) {
    return TREADLE_TEST_DATA "/formats/" + name;
  }

  Result on_sample(const std::string& command, Words words, const Words& more = {}) const {
    words[0] = sample(words[0]);
    words.insert(words.begin(), command);
    words.insert(words.end(), more.begin(), more.end());
    return run(words);
  }
};

TEST_F(TextFormats, EachGivesTheSameMatrix) {
  on_sample("convert", {"K.mtx"}, {path("K.csv")});
  const std::string expected = read("K.csv");
  EXPECT_EQ(expected,
            "row_from_1,col_from_1,value\n1,1,4\n1,2,-1\n2,1,-1\n2,2,5\n2,3,-2\n3,2,-2\n3,3,6\n");
  for (const Words& words : {Words{"spconvert.txt", "--table", "coordinates", "--index-base", "1"},
                             Words{"triplets.csv", "--table", "coordinates"},
                             Words{"zero_based.mtx", "--index-base", "0"}, Words{"dense.csv"}}) {
    EXPECT_EQ(on_sample("convert", words, {path("a.npz")}).status, 0) << words[0];
    EXPECT_EQ(run({"convert", path("a.npz"), path("a.csv")}).status, 0);
    EXPECT_EQ(read("a.csv"), expected);
    EXPECT_EQ(on_sample("plan", words, {"--json"}).number("nonzeros"), 7);
    on_sample("solve", words, {"-b", sample("b.txt"), "-o", path("x.csv")});
    EXPECT_EQ(read("x.csv"), "1\n2\n3\n");
    std::filesystem::remove(path("x.csv"));
  }
}

TEST_F(TextFormats, ARefusalNamesTheWayForward) {
  for (const auto& [name, cause] : {std::pair("spconvert.txt", "--index-base 1"),
                                    {"triplets.csv", "--table"},
                                    {"edges.txt", "directed-edges"},
                                    {"zero_based.mtx", "--index-base 0"},
                                    {"hypre_A.00000", "The formats that are read"},
                                    {"abaqus_STIF1.mtx", "The formats that are read"},
                                    {"petsc_ascii.txt", "The formats that are read"}}) {
    EXPECT_THAT(on_sample("info", {name}).err, HasSubstr(cause));
    EXPECT_THAT(on_sample("convert", {name}, {path("a.mtx")}).err, HasSubstr(cause));
  }
  for (const char* const name : {"hypre_A.00000", "abaqus_STIF1.mtx", "petsc_ascii.txt"}) {
    EXPECT_EQ(on_sample("convert", {name, "--table", "coordinates"}, {path("a.mtx")}).status, 2);
  }
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST_F(TextFormats, AnEdgeListIsAPattern) {
  const Result result = on_sample("info", {"edges.txt", "--table", "directed-edges", "--json"});
  EXPECT_EQ(result.number("rows"), 3);
  EXPECT_EQ(result.number("nonzeros"), 3);
  EXPECT_EQ(result.text("field"), "pattern");
}

TEST_F(TextFormats, AStrayNodeDoesNotExhaustTheMemory) {
  if (kSanitized) GTEST_SKIP() << "sanitizers need a vast address space";
  const Result result =
      run({"info", write("g.txt", "0 1\n1 2000000000\n"), "--table", "directed-edges"},
          "ulimit -v 4000000");
  EXPECT_THAT(result.err, HasSubstr("2000000001 x 2000000001, which needs 32 GB of memory"));
}

TEST_F(TextFormats, AVectorIsComplexIfAnyValueIs) {
  EXPECT_EQ(on_sample("convert", {"complex_after_real.csv"}, {path("b.csv")}).status, 0);
  EXPECT_EQ(read("b.csv"), "2+0j\n3+1j\n14-1j\n");
}

TEST_F(TextFormats, AScanWritesCsv) {
  EXPECT_EQ(on_sample("scan", {"b.txt", "-o", path("totals.csv")}).status, 0);
  EXPECT_EQ(read("totals.csv"), "2\n5\n19\n");
}

}  // namespace
}  // namespace treadle::test
