#include <gmock/gmock.h>

#include <cstdint>
#include <cstring>

#include "apps/program.hpp"
#include "io/formats/npy_header.hpp"

namespace treadle::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr int kBatch = 1 << 18;

class ScanCommand : public Program {
 protected:
  std::string totals(const std::string& contents, Words options = {}) const {
    options.insert(options.begin(), {"scan", write("in", contents)});
    const Result result = run(options);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  std::string refusal(const std::string& contents, Words options = {}) const {
    options.insert(options.begin(),
                   {"scan", write("in", contents), "-o", write("old.npy", "precious")});
    const Result result = run(options);
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(read("old.npy"), "precious");
    return result.err;
  }

  template <class T>
  static std::string npy(char kind, const std::vector<T>& values) {
    return detail::npy_header(kind, sizeof(T), std::ssize(values)) +
           std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }

  static std::string repeated(const std::string& line, int times) {
    std::string text;
    while (times-- > 0) text += line;
    return text;
  }

  static std::string up_to(int last) {
    std::string text;
    for (int n = 1; n <= last; ++n) text += std::to_string(n) + "\n";
    return text;
  }
};

TEST_F(ScanCommand, PrintsEachKindOfTotal) {
  const std::string column = "\xef\xbb\xbf# amounts\r\n\r\n3\r\n+1\r\n-4\r\n5";
  EXPECT_EQ(totals(column), "3\n4\n0\n5\n");
  EXPECT_EQ(totals(column, {"--exclusive"}), "0\n3\n4\n0\n");
  EXPECT_EQ(totals(column, {"--op", "product"}), "3\n3\n-12\n-60\n");
  EXPECT_EQ(totals(column, {"--op", "min"}), "3\n1\n-4\n-4\n");
  EXPECT_EQ(totals("-2\n6\nnan\n9\n", {"--op", "max", "--exclusive"}), "-inf\n-2\n6\nnan\n");
  EXPECT_EQ(totals("1\n1.5D+00\n"), "1\n2.5\n");
  EXPECT_EQ(totals(""), "");
}

TEST_F(ScanCommand, ReadsStandardInputAndReportsInJson) {
  const Result result = run({"scan", "-", "--json"}, "exec <" + write("in", up_to(100)));
  EXPECT_EQ(result.number("values"), 100);
  EXPECT_EQ(result.number("last"), 5050);
}

TEST_F(ScanCommand, KeepsIntegersExactInEveryFormat) {
  const std::string market = "%%MatrixMarket matrix array integer general\n2 1\n";
  const std::vector<std::int64_t> right{9'007'199'254'740'993, 9'007'199'254'740'995};
  for (const std::string& in :
       {std::string("9007199254740993\n2\n"), market + "9007199254740993\n2.0\n",
        npy<std::uint64_t>('u', {9'007'199'254'740'993, 2})}) {
    totals(in, {"-o", path("out.npy")});
    EXPECT_EQ(read("out.npy"), npy('i', right));
    totals(in, {"-o", path("out.mtx")});
    EXPECT_EQ(read("out.mtx"), market + "9007199254740993\n9007199254740995\n");
  }
  EXPECT_EQ(totals("%%MatrixMarket matrix coordinate real general\n4 1 3\n4 1 1\n2 1 0.5\n4 1 2\n"),
            "0\n0.5\n0.5\n3.5\n");
}

TEST_F(ScanCommand, RoundsNoIntegerUnasked) {
  EXPECT_THAT(refusal("1\n9007199254740993\n0.5\n"),
              HasSubstr("line 2: the integer would be rounded"));
  EXPECT_EQ(totals("1.0\n9007199254740993\n", {"--op", "max"}), "1\n9007199254740992\n");
  EXPECT_THAT(run({"scan", write("in", "9007199254740992\n1\n"), "-o", path("out.petsc")}).err,
              HasSubstr("would round a total"));
  const std::string keys =
      "%%MatrixMarket matrix array integer general\n1 1\n18446744073709551615\n";
  EXPECT_THAT(refusal("1\n", {"--by", write("keys", keys)}), HasSubstr("the key overflows"));
}

TEST_F(ScanCommand, RefusesEmptyCells) {
  EXPECT_THAT(refusal("1\n\n4\n"), HasSubstr("in, line 2: the line is blank"));
  EXPECT_THAT(refusal("1\n4\n\n", {"--by", write("keys", "a\n\nb\n")}),
              HasSubstr("keys, line 2: the line is blank"));
}

TEST_F(ScanCommand, NamesTheLineOfAnOverflowOrOfText) {
  EXPECT_THAT(refusal("# n\n\n" + up_to(25), {"--op", "product"}),
              HasSubstr("in, line 23: the product overflows"));
  EXPECT_THAT(totals(up_to(21), {"--op", "product", "--exclusive"}),
              EndsWith("\n2432902008176640000\n"));
  EXPECT_THAT(refusal("1\n9223372036854775807\n-5\n"), HasSubstr("in, line 2: the sum overflows"));
  EXPECT_THAT(refusal("1\n9223372036854775808\n"), HasSubstr("in, line 2: the value overflows"));
  EXPECT_THAT(refusal("1e308\n1e308\n"), HasSubstr("in, line 2: the sum overflows"));
  EXPECT_THAT(refusal(npy<float>('f', {3e38f, 3e38f})), HasSubstr("value 2: the sum overflows"));
  EXPECT_THAT(refusal("1\n\ntwo\n"), HasSubstr("in, line 3: 'two' is not a number"));
  EXPECT_THAT(refusal(npy<std::int64_t>('M', {7})), HasSubstr("NumPy type"));
  EXPECT_THAT(refusal("1,5\n"), HasSubstr("decimal point"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix array real general\n3 1\n1\n"),
              HasSubstr("ends early"));
  EXPECT_THAT(refusal(repeated("1\n", kBatch - 1) + "9223372036854775807\n1\n", {"--exclusive"}),
              HasSubstr("in, line 262144: the sum overflows"));
}

TEST_F(ScanCommand, RefusesErrorCellsThatLookLikeComments) {
  EXPECT_THAT(refusal("1\n#N/A\n4\n"), HasSubstr("line 2: '#N/A' is not a number"));
  EXPECT_THAT(refusal("#DIV/0!\n4\n"), HasSubstr("line 1: '#DIV/0!' is not a number"));
  EXPECT_THAT(refusal("1\n####\n5\n"), HasSubstr("line 2: '####' is not a number"));
  for (const std::string cell : {"####", "#N/A", "#REF!"}) {
    EXPECT_THAT(refusal("1\n5\n", {"--by", write("keys", "a\n" + cell + "\nb\n")}),
                HasSubstr("keys, line 2: '" + cell + "' is not a key"));
  }
  EXPECT_EQ(totals("1\n5\n", {"--by", write("keys", "# colours\n#FF0000\n#FFFFFF\n")}), "1\n5\n");
  EXPECT_EQ(totals("#Amounts\n1\n#2\n# N/A\n4\n"), "1\n5\n");
}

TEST_F(ScanCommand, ReportsOnlyTrueOverflowsOfReals) {
  EXPECT_THAT(totals("-1.5e308\n0\n1e308\n1e308\n" + repeated("0\n", 20)), EndsWith("\n5e+307\n"));
  EXPECT_THAT(
      refusal("%%MatrixMarket matrix coordinate real general\n4 1 2\n3 1 1e308\n3 1 1e308\n"),
      HasSubstr("line 4: the sum of the repeated entries overflows"));
}

TEST_F(ScanCommand, KeepsTheErrorBoundOfTheLibrary) {
  EXPECT_NEAR(run({"scan", write("in", repeated("0.1\n", 10'000)), "--json"}).number("last"), 1000,
              140 * 0x1p-53 * 1000);
}

TEST_F(ScanCommand, RefusesKeysThatMayNotLineUp) {
  const std::string keys = write("keys", "# shops\n#1\n# off\n#2\n#2\n");
  EXPECT_EQ(totals("1\n2\n4\n", {"--by", keys}), "1\n2\n6\n");
  EXPECT_EQ(totals("1\n# 7\n2\n4\n", {"--by", keys}), "1\n2\n6\n");
  EXPECT_THAT(refusal("1\n2\n# 7\n4\n", {"--by", keys}), HasSubstr("may not line up"));
}

TEST_F(ScanCommand, CarriesTotalsFromBatchToBatch) {
  totals(npy('f', std::vector(1'000'000, 0.1f)), {"-o", path("out.npy")});
  const float last = 100'000;
  EXPECT_THAT(read("out.npy"), EndsWith(std::string(reinterpret_cast<const char*>(&last), 4)));

  // The first real value comes after integers have been written.
  totals(repeated("1\n", kBatch + 1) + "0.5\n", {"-o", path("out.npy")});
  std::vector<double> right(kBatch + 2);
  for (int i = 0; i < kBatch + 2; ++i) right[i] = std::min(i + 1.0, kBatch + 1.5);
  EXPECT_TRUE(read("out.npy") == npy('f', right));
}

TEST_F(ScanCommand, StartsAgainWhereTheKeyChanges) {
  for (const std::string& keys :
       {std::string("New York\r\nNew York \r\nNew Delhi\r\nNew York"),
        npy<std::int32_t>('i', {7, 7, 8, 7}), npy<std::int64_t>('M', {7, 7, 8, 7}),
        std::string("%%MatrixMarket matrix array real general\n4 1\n1\n1.0\n2\n1\n")}) {
    EXPECT_EQ(totals(up_to(4), {"--by", write("keys", keys)}), "1\n3\n3\n4\n");
    EXPECT_EQ(totals(up_to(4), {"--by", path("keys"), "--exclusive"}), "0\n1\n0\n0\n");
  }
  EXPECT_THAT(refusal(up_to(5), {"--by", path("keys")}), HasSubstr("keys: it has 4 keys"));
  EXPECT_THAT(refusal(up_to(3), {"--by", path("keys")}), HasSubstr("more keys than the 3 values"));
  EXPECT_THAT(totals(repeated("1\n", kBatch + 2),
                     {"--by", write("keys", "a\n" + repeated("b\n", kBatch) + "c\n")}),
              EndsWith("\n262144\n1\n"));
}

TEST_F(ScanCommand, TakesInputLargerThanItsMemory) {
  if (kSanitized) GTEST_SKIP() << "this build cannot start in so little address space";
  const Result result = run({"scan", "-", "--json", "--threads", "1"},
                            "mkfifo " + path("pipe") + "; yes 1 | head -n 30000000 >" +
                                path("pipe") + " & exec <" + path("pipe") + "; ulimit -v 200000");
  EXPECT_EQ(result.number("last"), 30'000'000) << result.err;
}

}  // namespace
}  // namespace treadle::test
