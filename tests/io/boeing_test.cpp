// Harwell-Boeing and Rutherford-Boeing files.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Reals = std::vector<double>;

/// A file from its third line on.
std::string titled(const std::string& rest) {
  return "A title\n 3 1 1 1 0\n" + rest;
}

/// With formats that take up to twelve numbers a line.
std::string boeing(const std::string& type_and_sizes, const std::string& rest) {
  return titled(type_and_sizes + "\n(12I2) (12I2) (12F4.0) (12F4.0)\n" + rest);
}

/// A 2 x 1 matrix.
std::string two_values(const std::string& format, const std::string& values) {
  return titled("RRA 2 1 2 0\n(2I2) (2I2) " + format + "\n 1 3\n 1 2\n" + values + "\n");
}

const std::string kTwoByTwo = "1 2 3\n2 1\n4 3\n";

class Boeing : public FileTest {
 protected:
  MatrixFile<double> load(const std::filesystem::path& from) {
    warnings.clear();
    const auto warn = [&](std::string_view message) { warnings.emplace_back(message); };
    return load_matrix(from, {.read = {.warn = warn}, .finite_only = true, .with_rhs = true});
  }

  template <Scalar T = double>
  std::vector<T> read(const std::string& text) {
    return dense(std::get<Csr<T>>(load(file(text)).csr));
  }

  std::vector<std::string> warnings;
};

TEST_F(Boeing, ReadsEveryAssembledType) {
  EXPECT_THAT(read(boeing("RUA 2 2 2 0", kTwoByTwo)), ElementsAre(0, 3, 4, 0));
  EXPECT_THAT(read(boeing("ira 1 3 2", "1 2 2 3\n1 1\n7 -8\n")), ElementsAre(7, 0, -8));
  EXPECT_THAT(read(boeing("RSA 2 2 2 0", "1 3 3\n2 1\n4 3\n")), ElementsAre(3, 4, 4, 0));
  EXPECT_THAT(read(boeing("RZA 2 2 1 0", "1 2 2\n2\n4\n")), ElementsAre(0, -4, 4, 0));
  EXPECT_THAT(read(boeing("PSA 2 2 1 0", "1 2 2\n2\n")), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(read(boeing("RUA 1 1 0 0", "1 1\n\n\n")), ElementsAre(0));
  EXPECT_THAT(read<Complex>(boeing("CSA 2 2 1 0", "1 2 2\n2\n4 5\n")),
              ElementsAre(0.0, Complex(4, 5), Complex(4, 5), 0.0));
  EXPECT_THAT(read<Complex>(boeing("CHA 2 2 1 0", "1 2 2\n2\n4 5\n")),
              ElementsAre(0.0, Complex(4, -5), Complex(4, 5), 0.0));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(matrix_error(file(boeing("qua 2 2 2 0", "1 2 3\n2 1\n"))),
              HasSubstr("its values are in another file"));
}

TEST_F(Boeing, SumsElements) {
  const std::string lists = "1 3 5\n1 2 3 2\n";  // the second is out of order
  EXPECT_THAT(read(boeing("RUE 3 2 4 8", lists + "1 2 3 4 5 6 7 8\n")),
              ElementsAre(1, 3, 0, 2, 12, 6, 0, 7, 5));
  EXPECT_THAT(read(boeing("RSE 3 2 4 6", lists + "1 2 3 4 5 6\n")),
              ElementsAre(1, 2, 0, 2, 9, 5, 0, 5, 4));
  for (const std::string& skew :
       {boeing("RZE 3 2 4 2", lists + "2 5\n"), boeing("RZE 3 2 4 6", lists + "0 2 0 0 5 0\n")}) {
    EXPECT_THAT(read(skew), ElementsAre(0, -2, 0, 2, 0, 5, 0, -5, 0));
  }
  EXPECT_THAT(read(boeing("PSE 3 2 4 0", lists)), ElementsAre(1, 1, 0, 1, 1, 1, 0, 1, 1));
  EXPECT_THAT(read<Complex>(boeing("CHE 2 1 2 3", "1 3\n2 1\n1 0 2 3 4 0\n")),
              ElementsAre(4.0, Complex(2, 3), Complex(2, -3), 1.0));
  EXPECT_THAT(read(boeing("RSE 1 1 2 3", "1 3\n1 1\n1 2 4\n")), ElementsAre(9));
  EXPECT_THAT(read(boeing("RRE 3 2 6 4", "1 2 4 6 7\n1 1 3 1 2 3\n1 2 4 8\n")),
              ElementsAre(1, 0, 6, 0, 0, 8));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Boeing, FollowsFortranFormats) {
  for (const auto& [format, values] :
       Members{{"(2E9.3)", "0.125E+02-.250E+00"},
               {"(1P,2D10.3)", " 1.250D 01-2.500D-01"},
               {"(1P2D11.3)", "  1.250D 01 -2.500d-01"},
               {"(2E10.3E3)", "0.125E+002-.250E+000"},
               {"(2e9.3)", "0.125+002-.025+001"},
               {"(2F5.2)", "12.50-0.25"},
               {"(1P2F6.1)", " 125.0  -2.5"},
               {"(-1P,2F10.3)", " 1.25     -.025"},
               {"(2G10.3)", "  12.5    -0.250"},
               {"(ES10.3)", " 1.250E+01\n-2.500E-01"},
               {"( 2(1X, F4.1) )", " 12.5 -.25"},
               {"(F4.1,F5.2)", "12.5-0.25"},
               {"2F5.2", "12.50-0.25"},
               {"(2F5.2)", fmt::format("{:72}CARD0007", "12.50-0.25")},
               {"(3E25.16)", "  1.2500000000000000E+01 -2.5000000000000000E-01"}}) {
    EXPECT_THAT(read(two_values(format, values)), ElementsAre(12.5, -0.25)) << format;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Boeing, WarnsWhereReadersDiffer) {
  EXPECT_THAT(read(two_values("(2F4.2)", "1250 -25")), ElementsAre(12.5, -0.25));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1250 on line 7 has no decimal point")));
  EXPECT_THAT(read(two_values("(1P2G10.3)", "  12.5    -2.500E-02")), ElementsAre(12.5, -0.025));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("12.5 on line 7 was written without the scale")));
  EXPECT_THAT(read(two_values("(2F4.2)", "1. 0\nAnother title")), ElementsAre(1, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the matrix ends before line 8")));
}

TEST_F(Boeing, IsReadHoweverItWasSaved) {
  const std::string clean = titled("RUA 2 2 2 0\n(3I1)(2I1)(2F2.0)\n123\n21\n4.3.\n");
  const auto ending_lines_with = [&](std::string_view end) {
    std::string text;
    for (const char c : clean) text += c == '\n' ? end : std::string_view(&c, 1);
    return text;
  };
  for (const std::string& text :
       {clean, ending_lines_with("\r\n"), ending_lines_with("\r"), ending_lines_with("   \n"),
        ending_lines_with("\n\n"), "\xef\xbb\xbf" + clean, "\n" + clean,
        "From %%MatrixMarket. " + clean, clean.substr(clean.find('\n')),
        clean.substr(0, clean.size() - 1)}) {
    EXPECT_THAT(read(text), ElementsAre(0, 3, 4, 0)) << text;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Boeing, GivesItsRightHandSides) {
  const std::string elements = "1 3 4\n1 2 2\n1 2 3 4\n";
  for (const std::string& text :
       {boeing("RUA 2 2 2 0", "F 2 0\n" + kTwoByTwo + "5 6 0 7\n"),
        boeing("RUA 2 2 2 0", "F X 2\n" + kTwoByTwo + "5 6 0 7\n1 1 1 1\n"),
        boeing("RUA 2 2 2 0", "MGX 2 3\n" + kTwoByTwo + "1 3 4\n2 1 2\n6 5 7\n0 0 0 0\n1 1 1 1\n"),
        boeing("RSE 2 2 3 4", "F 2 0\n" + elements + "5 6 0 7\n"),
        boeing("RSE 2 2 3 4", "M 2 0\n" + elements + "5 2 4 0 3 4\n")}) {
    const DenseColumns<double> expected{Reals{5, 6, 0, 7}, 2};
    EXPECT_EQ(load(file(text)).rhs, expected) << text;
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(load_vectors(file(text), {.length = 2, .several_columns = true}), expected);
    EXPECT_FALSE(load_matrix(file(text)).rhs);
  }
  EXPECT_EQ(load(file(boeing("CUA 1 1 1 0", "F 1\n1 2\n1\n1 2\n3 4\n"))).rhs,
            DenseColumns<double>{std::vector{Complex(3, 4)}});
}

TEST_F(Boeing, IsReadFromArchives) {
  const std::string a = boeing("RUA 2 2 2 0", kTwoByTwo);
  for (const auto& [members, name] : std::vector<std::pair<Members, std::string>>{
           {{{"m", a}}, "m.gz"}, {{{"m", a}}, "m.xz"}, {{{"m.RUA", a}}, "m.zip"}}) {
    EXPECT_THAT(dense(read_matrix<float>(packed(members, name))), ElementsAre(0, 3, 4, 0));
  }
  for (const auto& b : Members{{"m/m_b.rb", boeing("RRA 2 1 1 0", "1 2\n2\n6\n")},
                               {"m/m_b.mtx", kArray + "2 1\n0\n6\n"}}) {
    const auto archive = packed({b, {"m/m.rb", a}, {"m/m_Zeros.rb", "not read"}}, "m.tar.gz");
    EXPECT_EQ(load(archive).rhs, (DenseColumns<double>{Reals{0, 6}}));
  }
}

TEST_F(Boeing, IsRefusedWithLineAndCause) {
  const std::string sizes = "RUA 2 2 2 0";
  for (const auto& [text, message] : Members{
           {titled(sizes + "\n"), "line 3: the file ends early, inside its header"},
           {boeing("RUA 2 2", ""), "line 3: the size line needs the type, rows"},
           {boeing("RUA 2 -2 2", ""), "line 3: a matrix cannot have -2 columns"},
           {boeing("RUA 3000000000 2 2", ""), "line 3: 3000000000 rows exceed"},
           {boeing("RSA 2 3 2", ""), "line 3: a symmetric matrix must be square"},
           {boeing("RUA 2 2 900", kTwoByTwo), "line 3: the file ends early: 1802 numbers"},
           {boeing("RSE 2 1 2 4", "1 3\n1 2\n1 2 3 4\n"), "line 3: 4 values are declared, but"},
           {titled(sizes + "\n(3I2) (2I2)\n"), "line 4: the line needs the formats"},
           {boeing(sizes, "0 1 2\n"), "line 5: the first pointer is 0"},
           {boeing(sizes, "1 3 2\n"), "line 5: the pointers fall from 3 to 2"},
           {boeing(sizes, "1 2 2\n"), "line 5: pointer 2 does not suit 2 indices"},
           {boeing(sizes, "1 9 9\n"), "line 5: pointer 9 does not suit 2 indices"},
           {boeing(sizes, "1 2 3\n1 3\n"), "line 6: index 3 is out of range"},
           {boeing(sizes, "1 2 3\n 1**\n"), "line 6: among the indices, '**' is not an integer"},
           {boeing(sizes, "1 2 3\n121\n"), "line 6: the line should hold 2 of the indices"},
           {boeing(sizes, "1 2 3\n2 1\n"), "line 6: the file ends early: 2 values declared, 0"},
           {boeing("IUA 2 2 2", "1 2 3\n2 1\n4 3.5\n"), "line 7: 3.5 is not an integer"},
           {two_values("(2F4.1)", " 1.0"), "line 7: the line should hold 2 of the values"},
           {two_values("(2F4.1)", " 1.0 2.0 3.0"), "line 7: the line should hold 2 of the values"},
           {two_values("(2F4.1)", " 1,5 2,5"), "line 7: '1,5' is not a number"},
           {two_values("(2F4.1)", " 1.0 2.E"), "line 7: '2.E' is not a number"},
           {two_values("(2E9.1)", "1.0 0.1+999"), "line 7: 0.1e999 is beyond the range"},
           {two_values("(2F4.1)", " 1.0 NaN"), "line 7: the matrix holds NaN at row 2, column 1"},
           {boeing(sizes, "K 1 0\n"), "line 5: the line needs the right-hand sides' type"},
           {boeing(sizes, "F 900 0\n"), "line 5: the file ends early: 1800 numbers"},
           {boeing(sizes, "F 1 0\n" + kTwoByTwo), "line 8: the file ends early"},
           {boeing(sizes, "F 1 0\n" + kTwoByTwo + "-Inf 1\n"),
            "line 9: the right-hand side holds infinity at row 1, column 1"}}) {
    EXPECT_THAT(error_of([&] { read(text); }), HasSubstr(message)) << text;
  }
  for (const char* format :
       {"(2A4)", "(2E)", "(0F4.1)", "(2F4.1", "(1P)", "(1X,2(F4.1))", "(999(999(999(1P))))"}) {
    EXPECT_THAT(matrix_error(file(two_values(format, "1. 2."))),
                HasSubstr(fmt::format("line 4: '{}' is not a supported format", format)));
  }
}

TEST_F(Boeing, IsRefusedIfCutInsideItsLastNumber) {
  for (const auto& whole : {two_values("(2E12.4)", "  3.0000E+05  4.0000E+05"),
                            two_values("(1E12.4)", "  3.0000E+05\n  4.0000E+05")}) {
    EXPECT_THAT(read(whole.substr(0, whole.size() - 1)), ElementsAre(3e5, 4e5));
    for (int cut = 2; cut < 11; ++cut)
      EXPECT_THAT(matrix_error(file(whole.substr(0, whole.size() - cut))), HasSubstr("ends early"));
  }
}

TEST_F(Boeing, CannotHideASizeBeyondMemory) {
  const auto error = [&](const std::string& text) {
    return error_of([&] { load(packed({{"m", text}}, "m.gz")); });
  };
  EXPECT_THAT(error(boeing("RUA 2 2 9000000000000000", kTwoByTwo)),
              HasSubstr("line 3: the declared size needs"));
  EXPECT_THAT(error(boeing("RUA 1000000 2 2", "M 2000000000 0\n" + kTwoByTwo)),
              HasSubstr("line 5: the declared size needs"));
  std::string wide = titled("PUE 1 1 2000000\n(2I8) (80I1)\n1 2000001\n");
  for (int line = 0; line < 25'000; ++line) wide += std::string(80, '1') + "\n";
  EXPECT_THAT(matrix_error(file(wide)), HasSubstr("line 3: the declared size needs"));
}

TEST_F(Boeing, GivesBackEveryBitOfALongFile) {
  constexpr int kRows = 60'000;  // more than one batch of lines
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> fraction(-1, 1);
  Reals values(kRows);
  std::string indices;
  std::string numerals;
  for (int i = 0; i < kRows; ++i) {
    values[i] = std::ldexp(fraction(random), i % 600 - 300);
    indices += fmt::format("{:5}{}", i + 1, i % 16 == 15 ? "\n" : "");
    numerals += fmt::format("{:23.16E}{}", values[i], i % 3 == 2 ? "\n" : "");
  }
  EXPECT_EQ(read(titled(fmt::format("RRA {0} 1 {0}\n(2I6) (16I5) (1P3E23.16)\n1 {1}\n{2}{3}", kRows,
                                    kRows + 1, indices, numerals))),
            values);
}

}  // namespace
}  // namespace treadle
