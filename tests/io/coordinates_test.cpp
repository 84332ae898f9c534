// Matrices in plain text: coordinates, edge lists and dense tables.
#include <cmath>
#include <limits>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const ReadOptions kCoordinates{.table = TableKind::coordinates};
const ReadOptions kFromOne{.table = TableKind::coordinates, .index_base = IndexBase::one};
const ReadOptions kDirected{.table = TableKind::directed_edges};
const ReadOptions kUndirected{.table = TableKind::undirected_edges};

class MatrixTable : public FileTest {
 protected:
  template <Scalar T = double>
  std::vector<T> read(std::string_view text, const ReadOptions& options = {}) const {
    return dense(read_matrix<T>(file(text, "a.txt"), options));
  }

  std::string error(std::string_view text, const ReadOptions& options = {}) const {
    return error_of([&] { read_matrix<double>(file(text, "a.txt"), options); });
  }
};

TEST_F(MatrixTable, IsNotReadAgainstWhatItShows) {
  // pandas, from a column of reals and one of integers.
  EXPECT_THAT(error("0.0,0,4.0\n0.0,1,1.0\n1.0,1,5.0\n"), HasSubstr("could be coordinates"));
  EXPECT_THAT(error("row,col,value,time\n0,1,5,100\n1,0,2,200\n", kCoordinates),
              HasSubstr("another name"));
  const std::string own = "row_from_1,col_from_1,value\n1,2,0.5\n2,3,0\n";
  EXPECT_THAT(error(own, {.table = TableKind::dense}), HasSubstr("its header says"));
  EXPECT_THAT(error(own, {.index_base = IndexBase::zero}), HasSubstr("its header says"));
}

TEST_F(MatrixTable, CoordinatesAsPeopleSaveThem) {
  for (const std::string_view text : {
           "0 0 4\n0 1 -1\n1 0 2.5\n",
           "1 0 2\n0 1 -1\n\n0 0 4\n1 0 .5 # repeated",
           "\xef\xbb\xbfrow,col,value\r\n0,0,4\r\n0,1,-1\r\n1,0,2.5\r\n",
           "\"i\";\"j\";\"x\"\n\"0\";\"0\";\"4\" \n0;1;-1;\n1;0;2.5\n",
           ",row,col,value\n0,0,0,4\n1,0,1,-1\n2,1,0,2.5\n",
           "0.0\t0.0\t4\r0.0\t1.0\t-1\r1.0\t0.0\t2.5\r",
       }) {
    EXPECT_THAT(read(text, kCoordinates), ElementsAre(4, -1, 2.5, 0)) << text;
    EXPECT_THAT(error(text), HasSubstr("say which with --table")) << text;
  }
  EXPECT_THAT(read("0,0,7", kCoordinates), ElementsAre(7));
  EXPECT_THAT(read("0,1\n1,0\n", kCoordinates), ElementsAre(0, 1, 1, 0));
}

TEST_F(MatrixTable, TheConventionsOfSpconvert) {
  const Csr<double> a =
      read_matrix<double>(file("   1.0000000e+00   2.0000000e+00   5.0000000e-01\n   2.0000000e+00 "
                               "  3.0000000e+00   0.0000000e+00\n",
                               "a.dat"),
                          kFromOne);
  EXPECT_THAT(dense(a), ElementsAre(0, 0.5, 0, 0, 0, 0));
  EXPECT_EQ(a.nonzeros(), 1);
  EXPECT_THAT(read<Complex>("1 1 1.5 -2\n1 2 0 0\n", kFromOne), ElementsAre(Complex(1.5, -2), 0.0));
  EXPECT_THAT(error("1 1 1.5 -2\n", kFromOne), HasSubstr("its values are complex"));
}

TEST_F(MatrixTable, TheBaseIsNeverGuessed) {
  EXPECT_THAT(error("1 1 5\n", kCoordinates), HasSubstr("--index-base 1 or 0"));
  EXPECT_THAT(read("1 1 5\n", {.table = TableKind::coordinates, .index_base = IndexBase::zero}),
              ElementsAre(0, 0, 0, 5));
  EXPECT_THAT(error("1 1 5\n0 1 2\n", kFromOne), HasSubstr("line 2: row index 0 is out of range"));

  const ReadOptions from_zero{.index_base = IndexBase::zero};
  EXPECT_THAT(error(kGeneral + "1 2 1\n0 1 5\n"), HasSubstr("--index-base 0"));
  EXPECT_THAT(read(kGeneral + "1 2 1\n0 1 5\n", from_zero), ElementsAre(0, 5));
  EXPECT_THAT(error(kGeneral + "1 2 1\n0 2 5\n", from_zero),
              HasSubstr("2 columns, counted from 0"));
  EXPECT_THAT(error(kGeneral + "1 2 1\n0   \n", from_zero), HasSubstr("ends before the column"));
}

TEST_F(MatrixTable, OneTriangleNeedsItsSymmetryNamed) {
  const std::string_view lower = "0 0 4\n1 0 3\n";
  EXPECT_THAT(error("0 0 4\n1 1 1\n2 0 3\n", kCoordinates), HasSubstr("--table-symmetry"));
  ReadOptions options = kCoordinates;
  options.table_symmetry = TableSymmetry::symmetric;
  EXPECT_THAT(read(lower, options), ElementsAre(4, 3, 3, 0));
  options.table_symmetry = TableSymmetry::skew;
  EXPECT_THAT(read("1 0 3\n", options), ElementsAre(0, -3, 3, 0));
  options.table_symmetry = TableSymmetry::hermitian;
  EXPECT_THAT(read<Complex>("1 0 3j\n", options),
              ElementsAre(0.0, Complex(0, -3), Complex(0, 3), 0.0));
  options.table = TableKind::dense;
  EXPECT_THAT(error(lower, options), HasSubstr("only for --table coordinates"));
}

TEST_F(MatrixTable, WhatOnlyResemblesCoordinatesIsRefused) {
  for (const auto& [text, cause] : Members{
           {"2 2 2\n1 2 5\n2 1 6\n", "the size and the number of entries"},
           {"3 2\n1 2\n3 1\n", "the size and the number of entries"},
           {"col,row,value\n1,2,5\n2,1,6\n", "in another order"},
           {"id,row,col,value\n1,1,2,5\n2,2,1,6\n", "in another order"},
           {"1 1 1 1 4\n", "it has 5 columns"},
           {"1 1 4\n1 2\n", "line 2: the line ends before the value"},
           {"1 1 4\n1 2 3 4\n", "line 2: '4' is one word too many"},
           {"1,1,4\n1,,3\n", "line 2: a cell is empty"},
           {"1 1 4\n1.5 2 3\n", "line 2: 1.5 is not an integer"},
           {"1;1;4,5\n", "decimal comma"},
           {"2147483648 1 4\n", "there are at most 2147483647 rows"},
           {"# nothing\n", "it holds no numbers"},
       }) {
    EXPECT_THAT(error(text, kFromOne), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(error_of([&] { read<Complex>("1,1,2,5\n2,2,1,6\n", kFromOne); }),
              HasSubstr("line numbers"));
  EXPECT_THAT(error("value,row,col\n1.5,0,1\n2.5,1,0\n"), HasSubstr("--table"));
}

TEST_F(MatrixTable, EdgesAsSnapAndNetworkxWriteThem) {
  for (const std::string_view text :
       {"# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n0\t2\n", "0 1 {}\n0 2 {}\n",
        "0,1\n0,2\n", "source,target\n0,1\n0,2\n"}) {
    EXPECT_THAT(read(text, kDirected), ElementsAre(0, 1, 1, 0, 0, 0, 0, 0, 0)) << text;
    EXPECT_THAT(read(text, kUndirected), ElementsAre(0, 1, 1, 1, 0, 0, 1, 0, 0)) << text;
    EXPECT_EQ(load_matrix(path("a.txt"), {kDirected}).field, "pattern");
    EXPECT_THAT(error(text), HasSubstr("--table")) << text;
  }
  for (const std::string_view text : {
           "0 1 2.5\n1 1 1\n",
           "0 1 2.5\n1 0 2.5\n1 1 1\n",
           "1 0 {'colour': '#f00', 'weight': 2.5, 'path': [1, 2]}\n1 1 {}\n",
           "0,1,{'weight': np.float64(2.5), 'n': 1}\r\n1,1,{'a': {'weight': 7}, 'b': \"'weight': "
           "8\"}\r\n",
       }) {
    EXPECT_THAT(read(text, kUndirected), ElementsAre(0, 2.5, 2.5, 1)) << text;
  }
  EXPECT_THAT(error("0 1 2\n1 0 3\n", kUndirected),
              HasSubstr("between 0 and 1 in both directions"));
  EXPECT_THAT(error("0 1 {'weight': 2}\n1 0 {'weight': 3", kDirected), HasSubstr("line 2: "));
  EXPECT_THAT(error("0 1 {'weight': 'heavy'}\n", kDirected), HasSubstr("is not a number"));
  EXPECT_THAT(error("0 1 1 1700000000\n", kDirected), HasSubstr("it has 4 columns"));
  EXPECT_THAT(error("a b\nb c\n", kDirected), HasSubstr("line 1: 'a' is not a number"));
}

TEST_F(MatrixTable, RepeatedEdgesAreSummedWithAWarning) {
  std::string warning;
  ReadOptions options = kDirected;
  options.warn = [&](std::string_view text) { warning = text; };
  EXPECT_THAT(read("0 1\n0 1\n", options), ElementsAre(0, 2, 0, 0));
  EXPECT_THAT(warning, HasSubstr("repeats edges"));
}

TEST_F(MatrixTable, ADenseTable) {
  const ReadOptions as_dense{.table = TableKind::dense};
  EXPECT_THAT(read("4,-1\n0,5\n"), ElementsAre(4, -1, 0, 5));
  EXPECT_EQ(read_matrix<double>(file("1.5 0 2", "a.txt")).cols(), 3);
  EXPECT_THAT(error("1,7\n2,5\n"), HasSubstr("a dense 2 x 2 matrix"));
  EXPECT_THAT(read("1,7\n2,5\n", as_dense), ElementsAre(1, 7, 2, 5));
  EXPECT_THAT(error("id,a,b\n1,1.5,2\n2,3,4\n"), HasSubstr("row numbers"));
  EXPECT_THAT(error("0,1\n4,-1\n-1,5\n"), HasSubstr("column numbers"));
  EXPECT_THAT(error("1 1 1 1 4.5\n2 1 1 1 -1.5\n"), HasSubstr("degrees of freedom"));
}

TEST_F(MatrixTable, VectorsAreNeverTakenForCoordinates) {
  const LoadOptions block{.several_columns = true};
  EXPECT_EQ(load_vectors(file("3 4\n5 6\n", "b.txt"), block).count, 2);
  EXPECT_EQ(load_vectors(packed({{"b.txt", "3 4\n5 6\n"}}, "b.zip"), block).count, 2);
  EXPECT_THAT(dense(read_matrix<double>(packed({{"g.txt", "0 1\n"}}, "g.zip"), kDirected)),
              ElementsAre(0, 1, 0, 0));
}

TEST_F(MatrixTable, AComplexValueMayComeLate) {
  constexpr int kLines = 400'000;  // several batches
  std::string coordinates;
  std::string column;
  for (int i = 0; i < kLines; ++i) {
    coordinates += fmt::format("{0},{0},{0}.5\n", i);
    column += fmt::format("{}.5\n", i);
  }
  std::vector<Complex> expected(kLines + 1, {1, -2});
  for (int i = 0; i < kLines; ++i) expected[i] = i + 0.5;
  const auto b = load_vectors(file(column + "1-2i\n", "b.txt"), {{.threads = 2}});
  EXPECT_EQ(std::get<std::vector<Complex>>(b.values), expected);
  const auto a = load_matrix(file(coordinates + fmt::format("{0},{0},(1-2j)\n", kLines), "a.csv"),
                             {{.threads = 2, .table = TableKind::coordinates}});
  EXPECT_TRUE(std::ranges::equal(std::get<Csr<Complex>>(a.csr).values(), expected));
  EXPECT_THAT(vector_error(file("1\n(5)\n", "b.txt")), HasSubstr("'(5)' is not a number"));
}

TEST_F(MatrixTable, ASparseCsvFileReadsBackWithoutOptions) {
  const double infinity = std::numeric_limits<double>::infinity();
  for (const std::string_view body :
       {"3 4 0\n", "1 1 1\n1 1 7\n", "3 3 2\n2 1 0.1\n2 2 -0\n", "2 2 2\n1 2 3\n2 2 0\n",
        "2 2 1\n2 2 inf\n", "5 5 1\n5 5 1\n"}) {
    const Csr<double> a = read_matrix<double>(file(kGeneral + std::string(body)));
    write_matrix(path("a.csv"), a);
    EXPECT_TRUE(identical(read_matrix<double>(path("a.csv")), a)) << body;
    const Csr<Complex> z = read_matrix<Complex>(path("a.mtx"));
    write_matrix(path("z.csv.gz"), z);
    EXPECT_TRUE(identical(std::get<Csr<Complex>>(load_matrix(path("z.csv.gz")).csr), z)) << body;
  }
  write_matrix(path("a.csv"), read_matrix<double>(file(kGeneral + "2 3 1\n1 2 inf\n")));
  EXPECT_EQ(contents_of(path("a.csv")), "row_from_1,col_from_1,value\n1,2,inf\n2,3,0\n");
  EXPECT_THAT(read_vector<double>(file("row_from_1;col_from_1;value\n2;1;inf\n", "b.csv")),
              ElementsAre(0, infinity));
  EXPECT_THAT(error_of([&] { write_matrix(path("a.csv"), Csr<double>()); }), HasSubstr("0 x 0"));
}

TEST_F(MatrixTable, ABlockReadsBackWithoutOptions) {
  for (const std::vector<double>& values :
       std::vector<std::vector<double>>{{1, 2, 5, 3},
                                        {1.234, 2.345, 5, 3},
                                        {-100, 200, 200, 300, 300, 400},
                                        {0, 0.5, 1, 1.5, 2, 2.5},
                                        {3, 1, 1, 2, 7.5, 8},
                                        {1, 2, 234.5, 345.5},
                                        {1e20, 2, 5, 3}}) {
    for (const std::string_view ending : {"b.csv", "b.txt"}) {
      const DenseColumns<double> block{values, std::ssize(values) / 2};
      save_any(path(ending), block);
      EXPECT_EQ(std::get<DenseColumns<double>>(load_any(path(ending))), block)
          << contents_of(path(ending));
      EXPECT_EQ(load_vectors(path(ending), {.several_columns = true}), block);
    }
  }
}

}  // namespace
}  // namespace treadle
