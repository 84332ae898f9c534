// Seeded matrices and vectors with awkward values, through every format and from each to each.
#include <limits>
#include <random>

#include <treadle/io/load.hpp>

#include "io/dense.hpp"
#include "io/files.hpp"

namespace treadle {
namespace {

using Conversion = FileTest;

template <Scalar T>
T awkward_value(std::mt19937& random) {
  if constexpr (detail::kIsComplex<T>) {
    return {awkward_value<detail::Real<T>>(random), awkward_value<detail::Real<T>>(random)};
  } else {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 6> special{
        -0.0, 1, Limits::max(), Limits::denorm_min(), -Limits::infinity(), Limits::min()};
    if (random() % 3 == 0) return special[random() % special.size()];
    return std::ldexp(std::normal_distribution<T>()(random),
                      static_cast<int>(random() % 200) - 100);
  }
}

template <Scalar T>
Csr<T> awkward_matrix(int rows, int cols, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> values(std::size_t{1} * rows * cols);
  for (T& value : values) value = random() % 2 == 0 ? awkward_value<T>(random) : T{};
  return detail::without_zeros<T>(values, cols, detail::Team(1));
}

template <Scalar T>
void expect_bits_back(const std::filesystem::path& folder) {
  for (const auto& [rows, cols] : {std::pair(0, 2), {1, 1}, {1, 9}, {9, 1}, {150, 130}}) {
    const Csr<T> a = awkward_matrix<T>(rows, cols, rows + cols);
    ReadOptions options;  // a double or two may look like complex64
    if (!detail::kIsComplex<T> && rows * cols < 10) options.petsc_values = PetscValues::float64;
    for (const char* name : {"a.npz", "a.petsc", "a.petsc.gz"}) {
      write_matrix(folder / name, a);
      EXPECT_TRUE(identical(read_matrix<T>(folder / name, options), a)) << name << ' ' << rows;
    }
    write_vector(folder / "b.petsc", a.values());
    EXPECT_TRUE(bytes_of(read_vector<T>(folder / "b.petsc", options)) == bytes_of(a.values()))
        << rows;
  }
}

TEST_F(Conversion, ToBinaryKeepsEveryBitInEveryType) {
  expect_bits_back<float>(path(""));
  expect_bits_back<double>(path(""));
  expect_bits_back<std::complex<float>>(path(""));
  expect_bits_back<Complex>(path(""));
}

TEST_F(Conversion, JoinsAnyTwoFormats) {
  const std::array endings{".mtx", ".npz", ".npy", ".petsc", ".txt"};
  for (const int cols : {1, 5}) {
    const Csr<Complex> a = awkward_matrix<Complex>(7, cols, 3);
    write_matrix(path("start.npz"), a);
    for (const std::string from : endings) {
      save_any(path("from" + from), load_any(path("start.npz")));
      for (const std::string to : endings) {
        save_any(path("to" + to), load_any(path("from" + from)));
        save_any(path("end.npz"), load_any(path("to" + to)));
        EXPECT_TRUE(identical(read_matrix<Complex>(path("end.npz")), a)) << from << to << cols;
      }
    }
  }
}

TEST_F(Conversion, CoordinatesWithoutABannerAreNoTable) {
  EXPECT_THAT(error_of([&] { load_any(file("2 2 1\n1 1 5\n")); }), testing::HasSubstr("banner"));
}

}  // namespace
}  // namespace treadle
