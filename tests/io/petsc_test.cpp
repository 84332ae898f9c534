#include <cmath>
#include <numeric>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Petsc = FileTest;

template <class T>
std::string big_endian(const std::vector<T>& values) {
  std::string bytes = bytes_of(values);
  for (auto at = bytes.begin(); std::endian::native == std::endian::little && at != bytes.end();
       at += sizeof(T)) {
    std::reverse(at, at + sizeof(T));
  }
  return bytes;
}

/// All of a 2 x 3 Mat with 4 entries but its values. One row is out of order.
template <class Integer = std::int32_t>
std::string pattern() {
  return big_endian<Integer>({1211216, 2, 3, 4, 2, 2, 2, 0, 1, 2});
}

template <class Integer = std::int32_t>
std::string vec_header(Integer length) {
  return big_endian<Integer>({1211214, length});
}

TEST_F(Petsc, ShowsTheWidthOfItsIntegersAndValues) {
  const std::string doubles = big_endian<double>({4, 5, 6, 7});
  const std::string floats = big_endian<float>({4, 5, 6, 7});
  for (const std::string& bytes :
       {pattern() + doubles, pattern() + floats, pattern<std::int64_t>() + doubles,
        pattern<std::int64_t>() + floats + vec_header<std::int64_t>(0),
        pattern() + doubles + vec_header(5) + big_endian<double>({1, 2, 3, 4, 5}),
        big_endian<std::int32_t>({1211216, 2, 3, -1}) + big_endian<double>({5, 0, 4, 0, 6, 7})}) {
    for (const auto& stored : {file(bytes), packed({{"", bytes}}, "a.xz")}) {
      EXPECT_THAT(dense(read_matrix<double>(stored)), ElementsAre(5, 0, 4, 0, 6, 7));
    }
  }
  const auto complex = file(pattern() + big_endian<double>({4, 1, 5, 0, 6, 0, 7, 0}));
  EXPECT_EQ(dense(read_matrix<Complex>(complex))[2], Complex(4, 1));
  EXPECT_THAT(matrix_error(complex), HasSubstr("its values are complex"));
}

TEST_F(Petsc, AVecAfterTheMatIsItsRightHandSide) {
  const auto system =
      file(pattern() + big_endian<float>({4, 5, 6, 7}) + vec_header(2) + big_endian<float>({8, 0}));
  EXPECT_EQ(load_matrix(system, {.with_rhs = true}).rhs,
            (DenseColumns<double>{std::vector<double>{8, 0}}));
  EXPECT_THAT(read_vector<double>(system), ElementsAre(8, 0));
  EXPECT_THAT(read_vector<float>(file(vec_header(2) + big_endian<double>({8, 9}))),
              ElementsAre(8, 9));
}

TEST_F(Petsc, Complex64MustBeNamed) {
  std::vector<float> parts(40);
  for (int k = 0; k < 40; ++k) parts[k] = 1.0F / static_cast<float>(k + 1);
  const auto vec = file(vec_header(20) + big_endian(parts));
  EXPECT_THAT(error_of([&] { read_vector<Complex>(vec); }), HasSubstr("look like complex64"));
  EXPECT_EQ(read_vector<Complex>(vec, {.petsc_values = PetscValues::complex64})[0],
            Complex(1, 0.5));
  EXPECT_THAT(vector_error(file(vec_header(3) + big_endian<float>({4, 1, -1, 0.5, 2, 3}))),
              HasSubstr("look like complex64"));
  EXPECT_THAT(vector_error(file(vec_header(2) + big_endian<float>({1, 2, 1, 2}))),
              HasSubstr("look like complex64"));
}

TEST_F(Petsc, Complex64IsNoticedWhereverAndHoweverSmallItsImaginaryPartsAre) {
  const std::vector<std::function<Complex(double)>> kinds{
      [](double k) { return std::exp(Complex(-0.2, 1) * k); },
      [](double k) { return Complex(std::cos(k), 1e-13 * std::sin(k)); },
      [](double k) { return Complex(std::cos(k), k < 15'000 ? 0 : std::sin(k)); }};
  for (const auto& value : kinds) {
    std::vector<float> parts;
    for (int k = 0; k < 20'000; ++k) {
      const std::complex<float> narrow(value(k));
      parts.insert(parts.end(), {narrow.real(), narrow.imag()});
    }
    EXPECT_THAT(vector_error(file(vec_header(20'000) + big_endian(parts))),
                HasSubstr("look like complex64"));
  }
}

TEST_F(Petsc, DoublesThatAreNearlyEqualAreNoSignOfComplex64) {
  for (int tenths = 1; tenths < 100; ++tenths) {
    std::vector<double> x(100);
    for (int k = 0; k < 100; ++k) x[k] = 0.1 * tenths * (1 + 1e-11 * std::sin(k));
    EXPECT_EQ(read_vector<double>(file(vec_header(100) + big_endian(x))), x);
  }
}

TEST_F(Petsc, AnUpperTriangleMayBeHalfOfASymmetricMatrix) {
  using enum PetscSymmetry;
  const std::string upper = big_endian<std::int32_t>({1211216, 2, 2, 3, 2, 1, 0, 1, 1});
  const auto real = file(upper + big_endian<double>({2, -1, 3}));
  EXPECT_THAT(matrix_error(real), HasSubstr("half of a MATSBAIJ; with --petsc-symmetry"));
  EXPECT_THAT(dense(read_matrix<double>(real, {.petsc_symmetry = symmetric})),
              ElementsAre(2, -1, -1, 3));
  EXPECT_THAT(dense(read_matrix<double>(real, {.petsc_symmetry = general})),
              ElementsAre(2, -1, 0, 3));
  const auto complex = file(upper + big_endian<double>({2, 0, 0, 1, 3, 0}));
  EXPECT_EQ(dense(read_matrix<Complex>(complex, {.petsc_symmetry = hermitian}))[2], Complex(0, -1));
  EXPECT_EQ(dense(read_matrix<Complex>(complex, {.petsc_symmetry = symmetric}))[2], Complex(0, 1));
}

TEST_F(Petsc, SoMayFullBlocksOnAndAboveTheDiagonal) {
  const std::filesystem::path blocks = TREADLE_TEST_DATA "/cases/upper_blocks.petsc";
  EXPECT_THAT(matrix_error(blocks), HasSubstr("nothing below its diagonal blocks of 3 x 3"));
  const std::vector<double> a =
      dense(read_matrix<double>(blocks, {.petsc_symmetry = PetscSymmetry::symmetric}));
  const std::vector<double> b = read_vector<double>(blocks);  // A times ones
  ASSERT_EQ(b.size(), 12);
  for (std::int64_t i = 0; i < 12; ++i)
    EXPECT_NEAR(std::reduce(a.begin() + 12 * i, a.begin() + 12 * (i + 1)), b[i], 1e-12);
}

TEST_F(Petsc, OtherMatricesAreWholeWhateverSymmetryIsNamed) {
  // Two diagonal blocks, a tridiagonal matrix, a lower triangle, and blocks that are not full.
  for (const std::string entries :
       {"4 4 8\n1 1\n1 2\n2 1\n2 2\n3 3\n3 4\n4 3\n4 4\n", "4 4 6\n1 2\n2 1\n2 3\n3 2\n3 4\n4 3\n",
        "2 2 1\n2 1\n", "4 4 5\n1 1\n1 2\n2 1\n2 2\n1 3\n"}) {
    const auto a =
        read_matrix<double>(file("%%MatrixMarket matrix coordinate pattern general\n" + entries));
    write_matrix(path("a.petsc"), a);
    for (const auto named : {PetscSymmetry::automatic, PetscSymmetry::symmetric})
      EXPECT_TRUE(identical(read_matrix<double>(path("a.petsc"), {.petsc_symmetry = named}), a));
  }
}

TEST_F(Petsc, IsRefusedWhereverItIsCut) {
  for (const auto& values : {std::vector<double>{4, 5, 6, 7}, {0.1, 0.7, 1 / 3.0, M_PI}}) {
    const std::string whole = pattern() + big_endian(values);
    for (std::size_t size = 4; size < whole.size(); ++size) {
      EXPECT_THAT(matrix_error(file(whole.substr(0, size))), HasSubstr("ends early")) << size;
    }
  }
}

TEST_F(Petsc, IsChecked) {
  const auto integers = big_endian<std::int32_t>;
  const std::string one = big_endian<double>({1});
  for (const auto& [bytes, message] :
       Members{{integers({1211216, 1, 1, 1, 1, 1}) + one, "entry 0 has column index 1"},
               {integers({1211216, 1, 1, 1, 2, 0}) + one, "row 1 has length 2"},
               {integers({1211216, 1, 1, 1, 0, 0}) + one, "its rows have 0 entries, but 1 are"},
               {integers({1211216, -1, 1, 0}), "cannot be -1 x 1"},
               {integers({1211216, 1, 1, -2}), "declares -2 values"},
               {integers({1211216, 9, 9, 2'000'000'000}), "ends early: 2000000000 values declared"},
               {big_endian<std::int64_t>({1211216, 1, 1LL << 40, 0}), "32-bit index limit"},
               {integers({1211218, 0}), "of class 1211218, is no Mat or Vec"},
               {pattern() + big_endian<double>({4, 5, 6, 7, 8}), "may be cut short"}}) {
    EXPECT_THAT(matrix_error(file(bytes)), HasSubstr(message));
  }
}

TEST_F(Petsc, IsWrittenAsAUsualBuildLoadsIt) {
  write_matrix(path("a.petsc"),
               read_matrix<float>(file(pattern() + big_endian<float>({4, 5, 6, 7}))));
  EXPECT_EQ(contents_of(path("a.petsc")),
            big_endian<std::int32_t>({1211216, 2, 3, 4, 2, 2, 0, 2, 1, 2}) +
                big_endian<double>({5, 4, 6, 7}));
  write_vector(path("b.petsc"), std::vector<Complex>{{1, -2}});
  EXPECT_EQ(contents_of(path("b.petsc")), vec_header(1) + big_endian<double>({1, -2}));
}

}  // namespace
}  // namespace treadle
