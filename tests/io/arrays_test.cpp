// Vectors in every format, and SciPy's matrices.
#include <cmath>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Vectors = FileTest;

TEST_F(Vectors, ComeInEveryFormatAndShape) {
  for (const std::string& bytes : std::vector<std::string>{
           kArray + "3 1\n2\n0\n-5\n", kArray + "1 3\n2\n0\n-5\n",
           kGeneral + "3 1 3\n3 1 -1\n1 1 2\n3 1 -4\n", kGeneral + "1 3 2\n1 3 -5\n1 1 2\n",
           "%%MatrixMarket vector array integer general\n3\n2\n0\n-5\n",
           "%%MatrixMarket vector coordinate real general\n3 2\n1 2\n3 -5\n", "2\n0\n-5",
           "\xef\xbb\xbf# title\r\n +2.0\r\n0\r\n-.5D1\r\n\r\n",
           npy<double>("f8", "3,", {2, 0, -5}), npy<float>("f4", "3, 1", {2, 0, -5}, true),
           npy<std::int64_t>("i8", "1, 3", {2, 0, -5}), npy<std::int8_t>("i1", "3,", {2, 0, -5})}) {
    EXPECT_THAT(read_vector<double>(file(bytes)), ElementsAre(2, 0, -5)) << bytes;
    EXPECT_THAT(read_vector<std::complex<float>>(file(bytes)), ElementsAre(2.0f, 0.0f, -5.0f));
  }
}

TEST_F(Vectors, MayBeComplex) {
  const std::vector<Complex> values{{1, -2e-3}, {0, 4}, {5, 0}};
  for (const std::string& bytes :
       {std::string(" (1.0e+00-2.0e-03j)\n4j\n5\n"), std::string("1-2e-3i\n0+4i\n5+0i\n"),
        npy<double>("c16", "3,", {1, -2e-3, 0, 4, 5, 0}, true)}) {
    EXPECT_EQ(load_vectors(file(bytes)), DenseColumns<double>{values});
    EXPECT_THAT(vector_error(file(bytes)), HasSubstr("its values are complex"));
  }
}

TEST_F(Vectors, AreRefusedWithTheCause) {
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {kArray + "% c\n3 1\n1\n2\n3\n",
            "line 3: the vector has length 3, but the matrix needs length 2"},
           {kArray + "2 2\n1\n2\n3\n4\n", "line 2: a vector has one column or one row"},
           {kArray + "2 1\n1\nnan\n", "line 4: the vector holds NaN at row 2"},
           {"% c\n%%MatrixMarket vector array real general\n1\n7\n", "line 1: no %%MatrixMarket"},
           {"", "a.mtx: the vector has length 0"},
           {"1\n", "line 1: the vector has length 1"},
           {"1\n\n2\n3\n4\n", "line 4: the vector is longer"},
           {"1 0.5\n2 0.5\n", "line 1: '0.5' is one word too many"},
           {"\n1\n-inf\n", "line 3: the vector holds infinity at row 2"},
           {"phi\npsi\n", "line 1: 'phi' is not a number"},
           {npy<double>("f8", "1,", {1}), "the vector has length 1"},
           {npy<double>("f8", "2,", {1}), "ends early: 2 values declared, 1 found"},
           {npy<double>("f8", "2,", {1, NAN}), "holds NaN at row 2"},
           {npy<double>("f8", "2, 2", {1, 2, 3, 4}), "this array is 2 x 2"},
           {npy<double>("f8", "900000000000,", {1}), "ends early"},
           {npy<double>("f8", "9000000000000, 9000000000000", {}), "header is damaged"},
           {npy<double>("f8", "x", {}), "header is damaged"},
           {npy<double>("f2", "2,", {1}), "type 'f2' is not supported"},
           {npy<double>("O", "2,", {1}), "does not hold numbers"},
           {"\x93NUMPY\1", "inside its .npy header"}}) {
    const auto b = file(bytes);
    EXPECT_THAT(error_of([&] { load_vectors(b, {.finite_only = true, .length = 2}); }),
                HasSubstr(message));
  }
  EXPECT_THAT(error_of([&] { read_vector<float>(file(npy<double>("f8", "1,", {1e39}))); }),
              HasSubstr("beyond the range of float"));
}

class SeveralVectors : public FileTest {
 protected:
  DenseColumns<double> load(const std::string& bytes, std::int64_t length) {
    const auto warn = [&](std::string_view message) { warning = message; };
    return load_vectors(
        file(bytes),
        {.read = {.warn = warn}, .finite_only = true, .length = length, .several_columns = true});
  }

  const std::vector<double> by_columns{5, 2, 0, 4, 0, -6};
  std::string warning;
};

TEST_F(SeveralVectors, ComeInEveryFormat) {
  std::string fortran = npy("f8", "3, 2", by_columns);
  fortran.replace(fortran.find("False"), 5, "True ");
  for (const std::string& bytes : std::vector<std::string>{
           kArray + "3 2\n5\n2\n0\n4\n0\n-6\n", kGeneral + "3 2 4\n3 2 -6\n1 1 5\n1 2 4\n2 1 2\n",
           npy<float>("f4", "3, 2", {5, 4, 2, 0, 0, -6}), fortran, "5 4\n2 0\n0 -6",
           "\xef\xbb\xbf# p q\r\n5\t4\r\n\r\n 2  0 # c\r\n0 -.6D1\r\n"}) {
    EXPECT_EQ(load(bytes, 3), (DenseColumns<double>{by_columns, 2})) << bytes;
  }
  EXPECT_EQ(warning, "");
}

TEST_F(SeveralVectors, ASingleRowIsOneUnlessTheirLengthIsOne) {
  for (const std::string& bytes : {std::string("5 2 0 4 0 -6"), npy("f8", "1, 6", by_columns)}) {
    EXPECT_EQ(load(bytes, 6), (DenseColumns<double>{by_columns, 1}));
    EXPECT_EQ(load(bytes, 1), (DenseColumns<double>{by_columns, 6}));
  }
}

TEST_F(SeveralVectors, AreNotRowNumbers) {
  for (const char* text : {"1 0.5\n2 0.25\n3 8\n", "id,b\n0,0.5\n1,0.25\n2,8\n"})
    EXPECT_THAT(error_of([&] { load(text, 3); }), HasSubstr("could be row numbers"));
  EXPECT_EQ(load("1.0 0.5\n2 0.25\n3 8\n", 3).count, 2);
}

TEST_F(SeveralVectors, AreRefusedWithTheCause) {
  for (const auto& [bytes, message] :
       Members{{"1 2\n3\n", "line 2: the line ends before value 2: the first row has 2 values"},
               {"1 2\n3 4 5\n", "line 2: '5' is one word too many: the first row has 2 values"},
               {"1 2\n3 #N/A\n", "line 2: '#N/A' is not a number"},
               {"1,2\n3,4\n", "line 1: '1,2' is not a number"},
               {"1 2\n3 nan\n", "line 2: the matrix holds NaN at row 2, column 2"},
               {"1 2\n3 4\n5 6\n",
                "its 2 columns have length 3, but the matrix needs length 2; transpose"},
               {kArray + "2 0\n", "line 2: a vector has one column or one row"},
               {npy<double>("f8", "2, 2", {1, NAN, 3, 4}), "NaN at row 1, column 2"},
               {npy<double>("f8", "2, 1, 2", {1, 2, 3, 4}), "this array is 2 x 1 x 2"}}) {
    EXPECT_THAT(error_of([&] { load(bytes, 2); }), HasSubstr(message));
  }
  EXPECT_THAT(error_of([&] { load(kGeneral + "2000000000 2000000000 0\n", 2'000'000'000); }),
              HasSubstr("line 2: the declared size needs"));
}

TEST_F(SeveralVectors, ComeBackAsWritten) {
  std::vector<Complex> values(3 * 20'000);  // more rows than one block
  for (int k = 0; k < std::ssize(values); ++k) values[k] = {0.1 * k, -1.0 / (k + 1)};
  for (const char* name : {"x.txt", "x.mtx", "x.npy"}) {
    write_vectors<Complex>(path(name), values, 3);
    EXPECT_EQ(load(contents_of(path(name)), 20'000), (DenseColumns<double>{values, 3})) << name;
  }
}

class Npz : public FileTest {
 protected:
  /// A 2 x 3 matrix with one row out of order. `changes` replace its arrays.
  std::filesystem::path with(const Members& changes) const {
    Members members{{"indices.npy", npy<std::int32_t>("i4", "3,", {2, 0, 1})},
                    {"indptr.npy", npy<std::int32_t>("i4", "3,", {0, 2, 3})},
                    {"format.npy", npy<char>("S3", "", {'c', 's', 'r'})},
                    {"shape.npy", npy<std::int64_t>("i8", "2,", {2, 3})},
                    {"data.npy", npy<double>("f8", "3,", {4, 5, 6})}};
    for (const auto& [name, bytes] : changes) {
      std::erase_if(members,
                    [&, &path = name](const auto& member) { return member.first == path; });
      if (!bytes.empty()) members.emplace_back(name, bytes);
    }
    return packed(members, "a.npz");
  }
};

TEST_F(Npz, TakesTheUsualTypes) {
  for (const Members& changes :
       std::vector<Members>{{},
                            {{"indices.npy", npy<std::int64_t>("i8", "3,", {2, 0, 1})}},
                            {{"format.npy", npy<char32_t>("U3", "", {'c', 's', 'r'})}},
                            {{"data.npy", npy<float>("f4", "3,", {4, 5, 6})}},
                            {{"data.npy", npy<std::uint16_t>("u2", "3,", {4, 5, 6})}}}) {
    EXPECT_THAT(dense(read_matrix<double>(with(changes))), ElementsAre(5, 0, 4, 0, 6, 0));
  }
  const auto columns = with({{"format.npy", npy<char>("S3", "", {'c', 's', 'c'})},
                             {"shape.npy", npy<std::int64_t>("i8", "2,", {3, 2})}});
  EXPECT_THAT(dense(read_matrix<double>(columns)), ElementsAre(5, 0, 0, 6, 4, 0));
}

TEST_F(Npz, IsChecked) {
  const auto error = [&](const std::string& name, const std::string& bytes) {
    return error_of([&] { load_matrix(with({{name, bytes}}), {.finite_only = true}); });
  };
  EXPECT_THAT(error("indices.npy", npy<std::int32_t>("i4", "3,", {2, 0, 3})),
              HasSubstr("a.npz: entry 2 has column index 3"));
  EXPECT_THAT(error("indices.npy", npy<std::int64_t>("i8", "3,", {2, 0, 1LL << 32})),
              HasSubstr("4294967296 exceeds the 32-bit index limit"));
  EXPECT_THAT(error("indices.npy", npy<float>("f4", "3,", {2, 0, 1})), HasSubstr("for indices"));
  EXPECT_THAT(error("indptr.npy", npy<std::int32_t>("i4", "3,", {0, 4, 3})), HasSubstr("fall"));
  EXPECT_THAT(error("shape.npy", npy<std::int64_t>("i8", "3,", {2, 3, 1})),
              HasSubstr("2 dimensions"));
  EXPECT_THAT(error("format.npy", npy<char>("S3", "", {'l', 'i', 'l'})), HasSubstr("'lil' is not"));
  EXPECT_THAT(error("data.npy", npy<double>("f8", "3,", {NAN, 5, 6})),
              HasSubstr("NaN at row 1, column 3"));
  EXPECT_THAT(error("indptr.npy", ""), HasSubstr("it lacks 'indptr'"));
}

std::string in_fortran_order(std::string array) {
  return array.replace(array.find("False"), 5, "True ");
}

TEST_F(Npz, TakesEveryLayout) {
  const auto layout = [](const std::string& name) {
    return std::pair<std::string, std::string>("format.npy",
                                               npy<char>("S3", "", {name.begin(), name.end()}));
  };
  const auto indices = [](std::string_view shape, const std::vector<std::int32_t>& values) {
    return npy("i4", shape, values);
  };
  const Members one_block{
      layout("bsr"), {"indptr.npy", indices("2,", {0, 1})}, {"indices.npy", indices("1,", {0})}};
  const auto with_data = [](Members members, const std::string& data) {
    members.emplace_back("data.npy", data);
    return members;
  };
  for (const Members& changes : std::vector<Members>{
           {layout("coo"),
            {"row.npy", indices("3,", {0, 0, 1})},
            {"col.npy", indices("3,", {2, 0, 1})}},
           {layout("coo"), {"coords.npy", indices("2, 3", {0, 0, 1, 2, 0, 1})}},
           {layout("coo"), {"coords.npy", in_fortran_order(indices("2, 3", {0, 2, 0, 0, 1, 1}))}},
           with_data(one_block, npy<double>("f8", "1, 2, 3", {5, 0, 4, 0, 6, 0})),
           with_data(one_block, in_fortran_order(npy<double>("f8", "1, 2, 3", {5, 0, 0, 6, 4, 0}))),
           {layout("dia"),
            {"offsets.npy", indices("3,", {2, 0, -7})},
            {"data.npy", npy<double>("f8", "3, 4", {9, 9, 4, 9, 5, 6, 9, 9, 9, 9, 9, 9})}}}) {
    EXPECT_THAT(dense(read_matrix<double>(with(changes))), ElementsAre(5, 0, 4, 0, 6, 0));
  }
  EXPECT_THAT(matrix_error(with(with_data(one_block, npy<double>("f8", "1, 2, 2", {1, 2, 3, 4})))),
              HasSubstr("blocks of 2 x 2 do not tile a 2 x 3 matrix"));
}

TEST_F(Npz, ADenseArrayIsAMatrixToo) {
  const std::string row = npy<double>("f8", "1, 3", {5, 0, 4});
  for (const auto& array : {file(row), packed({{"arr_0.npy", row}}, "b.npz")}) {
    const Csr<double> a = read_matrix<double>(array);
    EXPECT_EQ(a.rows(), 1);
    EXPECT_THAT(a.values(), ElementsAre(5, 4));
    EXPECT_THAT(read_vector<double>(array), ElementsAre(5, 0, 4));
  }
  const std::string by_columns = in_fortran_order(npy<float>("f4", "2, 3", {5, 0, 0, 6, 4, 0}));
  EXPECT_THAT(dense(read_matrix<double>(file(by_columns))), ElementsAre(5, 0, 4, 0, 6, 0));
}

TEST_F(Npz, MayLieInAnArchive) {
  const auto archive =
      packed({{"m/m_b.npy", npy<double>("f8", "2,", {7, 8})}, {"m/m.npz", contents_of(with({}))}},
             "m.tar.gz");
  EXPECT_THAT(dense(read_matrix<double>(archive)), ElementsAre(5, 0, 4, 0, 6, 0));
  EXPECT_THAT(read_vector<double>(archive), ElementsAre(7, 8));
}

}  // namespace
}  // namespace treadle
