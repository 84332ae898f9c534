// MATLAB files, which matio writes here in each version.
#include <gmock/gmock.h>
#include <matio.h>

#include <array>
#include <cmath>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;
using Variables = std::vector<matvar_t*>;

template <class T = double>
matvar_t* dense_array(const char* name, std::array<std::size_t, 2> size, std::vector<T> values,
                      matio_classes kind = MAT_C_DOUBLE, matio_types type = MAT_T_DOUBLE,
                      int flags = 0) {
  // The imaginary parts, if any, are the second half.
  mat_complex_split_t parts{values.data(), values.data() + values.size() / 2};
  void* const data = flags == MAT_F_COMPLEX ? static_cast<void*>(&parts) : values.data();
  return Mat_VarCreate(name, kind, type, 2, size.data(), data, flags);
}

/// 2 x 2, with one entry in its first column and two in its second.
template <class T = double>
matvar_t* sparse_array(const char* name, std::vector<T> values = {2, 1, 4}, int flags = 0,
                       std::array<mat_uint32_t, 3> rows = {0, 0, 1}) {
  std::array<std::size_t, 2> size{2, 2};
  std::array<mat_uint32_t, 3> offsets{0, 1, 3};
  mat_complex_split_t parts{values.data(), values.data() + values.size() / 2};
  void* const data = flags == MAT_F_COMPLEX ? static_cast<void*>(&parts) : values.data();
  mat_sparse_t a{3, rows.data(), 3, offsets.data(), 3, 3, data};
  return Mat_VarCreate(name, MAT_C_SPARSE, sizeof(T) == 1 ? MAT_T_UINT8 : MAT_T_DOUBLE, 2,
                       size.data(), &a, flags);
}

matvar_t* struct_of(const char* name, Variables fields) {
  std::array<std::size_t, 2> size{1, 1};
  fields.push_back(nullptr);
  return Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, size.data(),
                       static_cast<void*>(fields.data()), 0);
}

matvar_t* load_vector(const char* name = "b") {
  return dense_array(name, {2, 1}, {4, 8});
}

/// The parameter is the version, as MATLAB's `save` counts them.
class Matlab : public Program, public testing::WithParamInterface<int> {
 protected:
  std::string save(const Variables& variables) const {
    mat_t* const file = Mat_CreateVer(path("a.mat").c_str(), nullptr,
                                      GetParam() == 73 ? MAT_FT_MAT73 : MAT_FT_MAT5);
    for (matvar_t* const variable : variables) {
      EXPECT_EQ(Mat_VarWrite(file, variable,
                             GetParam() == 6 ? MAT_COMPRESSION_NONE : MAT_COMPRESSION_ZLIB),
                0);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return path("a.mat");
  }

  /// The rows of the array, or else the refusal.
  std::string shown(const std::string& operand) const {
    const Result result = run({"convert", operand, path("a.txt")});
    return result.status == 0 ? read("a.txt") : result.err;
  }

  std::string solved(Words words, const std::string& prelude = "") const {
    words.insert(words.begin(), {"solve", "-o", "-"});
    const Result result = run(words, prelude);
    return result.status == 0 ? result.out : result.err;
  }
};

INSTANTIATE_TEST_SUITE_P(Versions, Matlab, testing::Values(6, 7, 73));

TEST_P(Matlab, ReadsEveryKindOfArray) {
  const std::string file = save({
      sparse_array("S"),
      sparse_array("Z", {2, 1, 4, -1, 0, 3}, MAT_F_COMPLEX),
      sparse_array<std::uint8_t>("L", {1, 1, 1}, MAT_F_LOGICAL),
      dense_array("D", {2, 3}, {0.5, 2, 3, 4, 5, 6}),
      dense_array<float>("F", {2, 1}, {0.25, 2, 3, -4}, MAT_C_SINGLE, MAT_T_SINGLE, MAT_F_COMPLEX),
      dense_array<std::int16_t>("I", {2, 1}, {-7, 9}, MAT_C_INT16, MAT_T_INT16),
      dense_array<std::uint8_t>("B", {2, 1}, {0, 1}, MAT_C_UINT8, MAT_T_UINT8, MAT_F_LOGICAL),
      dense_array<std::int64_t>("H", {1, 1}, {(1LL << 53) + 1}, MAT_C_INT64, MAT_T_INT64),
  });
  EXPECT_EQ(shown(file + ":S"), "2.0 1\n0 4\n");
  EXPECT_EQ(shown(file + ":Z"), "2-1j 1+0j\n0+0j 4+3j\n");
  EXPECT_EQ(shown(file + ":L"), "1.0 1\n0 1\n");
  EXPECT_EQ(shown(file + ":D"), "0.5 3 5\n2 4 6\n");
  EXPECT_EQ(shown(file + ":F"), "0.25+3j\n2-4j\n");
  EXPECT_EQ(shown(file + ":I"), "-7\n9\n");
  EXPECT_EQ(shown(file + ":B"), "0\n1\n");
  EXPECT_THAT(shown(file + ":H"), HasSubstr("may round"));
  EXPECT_THAT(shown(file), HasSubstr("name the variable after a colon"));
  EXPECT_THAT(shown(file + ":K"), HasSubstr("no matrix or vector named K, but has "));
}

TEST_P(Matlab, ASystemBringsItsRightHandSide) {
  const std::string file = save({sparse_array("A"), load_vector(), sparse_array("M")});
  EXPECT_EQ(solved({file}), "1\n2\n");
  EXPECT_EQ(solved({"-"}, "exec <" + file), "1\n2\n");
  EXPECT_EQ(solved({"-"}, "gzip <" + file + R"( | "$0" "$@"; exit)"), "1\n2\n");
  EXPECT_EQ(
      solved({save({dense_array("A", {2, 2}, {2, 0, 1, 4}), dense_array("b", {1, 2}, {4, 8})})}),
      "1\n2\n");
  EXPECT_EQ(run({"multiply", file, "-x", file, "-o", "-"}).out, "16\n32\n");
  EXPECT_THAT(solved({save({sparse_array("A"), dense_array("b", {3, 1}, {1, 2, 3})})}),
              HasSubstr("b (3 x 1) does not fit A (2 x 2)"));
  EXPECT_THAT(solved({save({sparse_array("A", {1, 2, std::nan("")})})}),
              HasSubstr("NaN at row 2, column 2"));
}

TEST_P(Matlab, AProblemOfTheSuiteSparseCollection) {
  const std::string file = save(
      {struct_of("Problem", {dense_array<char>("name", {1, 2}, {'H', 'B'}, MAT_C_CHAR, MAT_T_UINT8),
                             sparse_array("Zeros"), sparse_array("A"),
                             dense_array("id", {1, 1}, {7}), load_vector(),
                             struct_of("aux", {dense_array("coord", {2, 2}, {0.5, 1, 2, 3})})})});
  EXPECT_EQ(solved({file}), "1\n2\n");
  EXPECT_EQ(shown(file + ":Problem.aux.coord"), "0.5 2\n1 3\n");
  EXPECT_EQ(
      shown(save({struct_of("Problem", {sparse_array("Zeros", {9, 9, 9}), sparse_array("A")})})),
      "2.0 1\n0 4\n");
}

TEST_P(Matlab, OtherNamesAreNotGuessedAt) {
  const std::string file =
      save({sparse_array("K"), load_vector("f"), dense_array("A", {1, 1}, {7})});
  EXPECT_THAT(run({"solve", file}).err, HasSubstr("add -b FILE:f"));
  EXPECT_THAT(solved({file, "-b", file}), HasSubstr("name the variable"));
  EXPECT_EQ(solved({file, "-b", file + ":f"}), "1\n2\n");
  EXPECT_THAT(run({"solve", file + ":K", "-o", file}).err, HasSubstr("name the same file"));
  EXPECT_THAT(shown(write("b.txt", "1\n") + ":K"), HasSubstr("not a MATLAB file"));
  EXPECT_THAT(run({"scan", file}).err, HasSubstr("convert it to .npy"));
  save({sparse_array("A"), struct_of("b", {load_vector("f")})});
  EXPECT_THAT(run({"solve", file}).err, HasSubstr("its b is no matrix or vector"));
}

TEST_P(Matlab, DamageIsRefused) {
  EXPECT_THAT(shown(save({sparse_array<double>("A", {1, 2, 3}, 0, {0, 0, 2})})),
              HasSubstr("row index 2, but there are 2 rows"));
  save({sparse_array("A"), load_vector()});
  const std::string whole = read("a.mat");
  for (const std::size_t size :
       {std::size_t{20}, std::size_t{130}, whole.size() / 2, whole.size() - 1}) {
    EXPECT_THAT(solved({write("cut.mat", whole.substr(0, size))}),
                testing::ContainsRegex("cut short|ends early"))
        << size;
  }
  if (GetParam() == 73) return;
  // The last byte of a checksum, or the number of rows of b.
  std::string changed = whole;
  changed[whole.size() - (GetParam() == 7 ? 1 : 40)] ^= 3;
  EXPECT_THAT(solved({write("changed.mat", changed)}), HasSubstr("is damaged"));
}

}  // namespace
}  // namespace treadle::test
