// Files whose right results are on record: the small cases, and public collections.
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path kCases = fs::path(TREADLE_TEST_DATA) / "cases";

/// A x, for x[j] = 1 + (j mod 7) / 8.
template <Scalar T>
std::vector<T> product(const Csr<T>& a) {
  std::vector<T> y(a.rows());
  for (std::int64_t row = 0; row < a.rows(); ++row) {
    for (std::int64_t k = a.offsets()[row]; k < a.offsets()[row + 1]; ++k) {
      y[row] += a.values()[k] * (1 + a.columns()[k] % 7 / 8.0);
    }
  }
  return y;
}

TEST(Cases, GiveTheirProducts) {
  const std::map<std::string, std::vector<double>> cases{
      {"free_layout.mtx", {7, -3.125, 5.5}},
      {"crlf.mtx", {6.75, 1}},
      {"skew_array.mtx", {4, 1.375, -4.4375}},
      {"symmetric_diagonal.mtx", {2.5, 9.25, 9.25, 5.25}},
      {"pattern_symmetric.mtx", {2.5, 1, 2.625, 2.25}},
      {"fortran_exponent.mtx", {150, -0.28125}},
      {"duplicates_unsorted.mtx", {3, 4, 2.5}},
      {"empty_rows.mtx", {0, 0, 1.5, 0, 0, 72.625, 0, 0, 0}},
      {"symmetric_hb.rsa", {4.125, 7.25, 8.5, 9.125}},
      {"no_entries.mtx", {0, 0, 0, 0, 0}}};
  for (const auto& [name, y] : cases)
    EXPECT_EQ(product(read_matrix<double>(kCases / name)), y) << name;
  EXPECT_EQ(read_matrix<double>(kCases / "symmetric_diagonal.mtx").nonzeros(), 8);
  EXPECT_EQ(read_matrix<double>(kCases / "pattern_symmetric.mtx").nonzeros(), 7);
}

TEST(Cases, AreRefusedWithFileLineAndCause) {
  const std::map<std::string, std::string> cases{
      {"truncated.mtx", ", line 6: the file ends early: 6 entries declared, 4 found"},
      {"no_banner.mtx", ", line 1: no %%MatrixMarket banner"},
      {"no_size_line.mtx", ", line 3: the size line needs rows, columns and entry count"},
      {"integer_holds_fraction.mtx", ", line 4: 4.75 is not an integer"},
      {"decimal_comma.mtx", ", line 3: '1,5' is not a number"},
      {"wide_index.mtx", ", line 2: 3000000000 columns exceed the 32-bit index limit"}};
  for (const auto& [name, cause] : cases) {
    EXPECT_THAT(matrix_error(kCases / name), HasSubstr(name + cause));
  }
  EXPECT_THAT(error_of([] { load_matrix(kCases / "nan_entry.mtx", {.finite_only = true}); }),
              HasSubstr("nan_entry.mtx, line 5: the matrix holds NaN at row 2, column 2"));
}

using Record = std::map<std::string, std::string>;

std::vector<Record> records_of(const fs::path& index) {
  std::ifstream in(index);
  std::string titles;
  std::getline(in, titles);
  std::vector<Record> records;
  for (std::string line; std::getline(in, line);) {
    Record& record = records.emplace_back();
    std::istringstream keys(titles);
    std::istringstream values(line);
    for (std::string key; std::getline(keys, key, '\t');) std::getline(values, record[key], '\t');
  }
  return records;
}

void expect_as_recorded(const fs::path& path, const Record& record) {
  const auto number = [&](const char* key) { return std::stod(record.at(key)); };
  const Csr<Complex> a = read_matrix<Complex>(path);
  EXPECT_EQ(a.rows(), number("rows"));
  EXPECT_EQ(a.cols(), number("cols"));
  EXPECT_EQ(a.nonzeros(), number("nonzeros"));

  const std::vector<Complex> y = product(a);
  const Complex sum = std::reduce(y.begin(), y.end());
  double squares = 0;
  for (const Complex value : y) squares += std::norm(value);
  const double tolerance = 1e-12 * number("y_abs_sum");
  EXPECT_NEAR(sum.real(), number("y_sum"), tolerance);
  EXPECT_NEAR(sum.imag(), number("y_sum_imag"), tolerance);
  EXPECT_NEAR(std::sqrt(squares), number("y_norm2"), 1e-11 * number("y_norm2"));

  const MatrixFile<double> loaded = load_matrix(path);
  EXPECT_EQ(loaded.field, record.at("field"));
  EXPECT_EQ(loaded.symmetry, record.at("symmetry"));
  if (const auto* real = std::get_if<Csr<double>>(&loaded.csr)) {
    EXPECT_TRUE(std::ranges::equal(real->values(), a.values()));
  } else {
    EXPECT_EQ(loaded.field, "complex");
  }
}

class Collection : public testing::TestWithParam<const char*> {};

TEST_P(Collection, GivesTheRecordedProducts) {
  const fs::path folder = fs::path(TREADLE_SHARED_DIR) / GetParam();
  if (!fs::exists(folder / "index.tsv")) GTEST_SKIP() << folder << " is absent";
  const std::vector<Record> records = records_of(folder / "index.tsv");
  ASSERT_FALSE(records.empty());
  for (const Record& record : records) {
    const fs::path path = folder / record.at("file");
    SCOPED_TRACE(path);
    expect_as_recorded(path, record);
  }
}

TEST(HarwellBoeingSamples, GiveTheirRightHandSides) {
  const fs::path folder = fs::path(TREADLE_SHARED_DIR) / "formats";
  if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const auto rhs_of = [&](const char* name, std::int64_t count) {
    const auto rhs = load_matrix(folder / name, {.with_rhs = true}).rhs;
    EXPECT_TRUE(rhs && rhs->count == count) << name;
    return rhs ? std::get<std::vector<double>>(rhs->values) : std::vector<double>();
  };
  EXPECT_EQ(rhs_of("lp_afiro.rra", 1).at(26), 300);
  EXPECT_EQ(rhs_of("illc1033.rra", 1).at(1032), -29.17049148);
  const std::vector<double> sparse = rhs_of("mahindas.rua", 55);
  EXPECT_EQ(std::ranges::count(sparse, 0), 55 * 1258 - 162);
  EXPECT_EQ(sparse.at(54 * 1258 + 772), 1);
}

INSTANTIATE_TEST_SUITE_P(Shared, Collection, testing::Values("matrices", "formats"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace treadle
