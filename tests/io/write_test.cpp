#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <random>

#include <treadle/core/error.hpp>
#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Writing = FileTest;

const std::vector<double> kOneTwo{1, 2};

template <Scalar T>
struct Entries {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> columns;
  std::vector<T> values;

  void add(std::int32_t row, std::int32_t column, T value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  }

  Csr<T> csr(std::int64_t size) const {
    return Csr<T>::from_triplets(size, size, rows, columns, values);
  }
};

/// Any bits but a NaN's, so that every exponent turns up.
template <Scalar T>
T any_value(std::mt19937_64& random) {
  if constexpr (std::floating_point<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const auto value = std::bit_cast<T>(static_cast<Bits>(random()));
    return std::isnan(value) ? T{-0.0} : value;
  } else {
    using R = T::value_type;
    return {any_value<R>(random), any_value<R>(random)};
  }
}

template <Scalar T>
Csr<T> any_matrix(std::string_view symmetry, std::int32_t size, std::mt19937_64& random) {
  Entries<T> entries;
  for (std::int32_t row = 0; row < size; ++row) {
    if (symmetry != "skew-symmetric" && row % 3 != 0) entries.add(row, row, T(1));
    for (std::int32_t column = row - 1; column >= 0; column -= 1 + random() % (size / 4)) {
      const T value = any_value<T>(random);
      entries.add(row, column, value);
      if (symmetry == "symmetric") entries.add(column, row, value);
      if (symmetry == "skew-symmetric") entries.add(column, row, -value);
      if constexpr (!std::floating_point<T>) {
        if (symmetry == "hermitian") entries.add(column, row, std::conj(value));
      }
    }
  }
  return entries.csr(size);
}

template <class T>
class RoundTrip : public FileTest {};
using Scalars = testing::Types<float, double, std::complex<float>, Complex>;
TYPED_TEST_SUITE(RoundTrip, Scalars, );

TYPED_TEST(RoundTrip, KeepsEveryBitOfAMatrix) {
  std::mt19937_64 random(1);
  const fs::path path = this->path("a.mtx");
  for (const std::string symmetry : {"general", "symmetric", "skew-symmetric", "hermitian"}) {
    if (symmetry == "hermitian" && std::floating_point<TypeParam>) continue;
    const auto a = any_matrix<TypeParam>(symmetry, 6000, random);
    write_matrix(path, a, {.threads = 1});
    const std::string text = contents_of(path);
    EXPECT_THAT(text.substr(0, text.find('\n')), testing::EndsWith(" " + symmetry));
    for (const int threads : {1, 2, 3, 7}) {
      EXPECT_TRUE(identical(read_matrix<TypeParam>(path, {.threads = threads}), a)) << symmetry;
    }
    write_matrix(path, a, {.threads = 3});
    EXPECT_TRUE(contents_of(path) == text);
  }
}

TYPED_TEST(RoundTrip, KeepsEveryBitOfAVector) {
  std::mt19937_64 random(2);
  for (const int length : {0, 1, 20'000}) {
    std::vector<TypeParam> x(length);
    for (auto& value : x) value = any_value<TypeParam>(random);
    if (length > 1) x[0] = -std::numeric_limits<float>::infinity();
    for (const char* name : {"x.mtx", "x.npy", "x.txt", "x.TXT.gz"}) {
      write_vector(this->path(name), x);
      EXPECT_TRUE(bytes_of(read_vector<TypeParam>(this->path(name))) == bytes_of(x)) << name;
    }
  }
}

TEST_F(Writing, ClaimsNoSymmetryThatTheDiagonalBreaks) {
  write_matrix(path("a.mtx"), Entries<double>{{0, 0, 1, 1}, {0, 1, 0, 1}, {3, -7, 7, 2}}.csr(2));
  EXPECT_EQ(contents_of(path("a.mtx")), kGeneral + "2 2 4\n1 1 3\n1 2 -7\n2 1 7\n2 2 2\n");
  EXPECT_THAT(dense(read_matrix<double>(path("a.mtx"))), ElementsAre(3, -7, 7, 2));
}

TEST_F(Writing, RoundsValuesOnlyOnRequestAndIndicesNever) {
  write_matrix(path("a.mtx"), Entries<double>{{123456}, {100002}, {0.5}}.csr(123457),
               {.digits = 3});
  EXPECT_EQ(contents_of(path("a.mtx")), kGeneral + "123457 123457 1\n123457 100003 0.5\n");

  const std::vector<double> x{0.1 + 0.2, 5e-324};
  write_matrix(path("a.mtx.gz"), Entries<double>{{0, 1}, {0, 1}, x}.csr(2));
  EXPECT_EQ(bytes_of(read_matrix<double>(path("a.mtx.gz")).values()), bytes_of(x));
  write_vector(path("x.txt"), x, {.digits = 3});
  EXPECT_EQ(contents_of(path("x.txt")), "0.3\n4.94e-324\n");
  write_vector(path("x.txt"), x, {.digits = 99});
  EXPECT_EQ(read_vector<double>(path("x.txt")), x);
  EXPECT_THROW(write_vector(path("x.txt"), x, {.digits = -1}), Error);
}

TEST_F(Writing, LeavesTheOldFileWhenItStopsPartWay) {
  const fs::path x = file("old", "x.txt");
  const auto stop = [&](std::int64_t, std::int64_t) {
    EXPECT_EQ(contents_of(x), "old");
    throw Error("stop");
  };
  EXPECT_EQ(error_of([&] { write_vector(x, kOneTwo, {.progress = stop}); }), "stop");
  EXPECT_EQ(contents_of(x), "old");
  EXPECT_THAT(names_in_folder(), ElementsAre("x.txt"));
}

TEST_F(Writing, KeepsLinksAndPermissions) {
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(file("old", "x.txt"), mode);
  fs::create_symlink("x.txt", path("link.txt"));
  fs::create_symlink("new.txt", path("dangling.txt"));
  write_vector(path("link.txt"), kOneTwo);
  write_vector(path("dangling.txt"), kOneTwo);
  EXPECT_EQ(contents_of(path("x.txt")), "1\n2\n");
  EXPECT_EQ(contents_of(path("new.txt")), "1\n2\n");
  EXPECT_EQ(fs::status(path("x.txt")).permissions(), mode);
  EXPECT_TRUE(fs::is_symlink(path("link.txt")));
}

TEST_F(Writing, AppendsToADescriptorThatTheShellOpened) {
  const int log = open(file("0\n", "log").c_str(), O_WRONLY | O_APPEND);
  write_vector(fmt::format("/dev/fd/{}", log), kOneTwo);
  close(log);
  EXPECT_EQ(contents_of(path("log")), "0\n1\n2\n");
}

TEST_F(Writing, FeedsANamedPipeWithoutReplacingIt) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), S_IRWXU), 0);
  const int reader = open(path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  ASSERT_GE(reader, 0);
  write_vector(path("pipe"), kOneTwo);
  std::string text(4, ' ');
  EXPECT_EQ(read(reader, text.data(), text.size()), 4);
  close(reader);
  EXPECT_EQ(text, "1\n2\n");
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

TEST_F(Writing, TextGoesWhereTheCheckSaid) {
  fs::create_symlink("real.svg", path("link"));
  const OutputTarget target = check_writable(path("link"));
  EXPECT_EQ(target.file, path("real.svg"));
  EXPECT_FALSE(target.is_stream);
  EXPECT_TRUE(check_writable("/dev/null", OutputKind::any).is_stream);
  write_text(path("link"), "<svg/>");
  EXPECT_EQ(contents_of(path("real.svg")), "<svg/>");
}

TEST_F(Writing, RefusesColumnsOfUnequalLength) {
  for (const int count : {0, 2}) {
    EXPECT_THAT(
        error_of([&] { write_vectors<double>(path("x.txt"), std::vector{1.0, 2.0, 3.0}, count); }),
        HasSubstr("3 values do not make"));
  }
}

TEST_F(Writing, IsCheckedEarlyWithoutATrace) {
  const auto error = [&](const char* name) {
    return error_of([&] { check_writable(path(name), OutputKind::vectors); });
  };
  fs::create_directory(path("folder.txt"));
  fs::create_symlink("loop.txt", path("loop.txt"));
  EXPECT_EQ(error("x.npy"), "no error");
  EXPECT_THAT(error("x.xls"), HasSubstr("x.xls: its ending gives no format"));
  EXPECT_THAT(error("absent/x.txt"), HasSubstr("cannot write in the folder"));
  EXPECT_THAT(error("folder.txt"), HasSubstr("directory"));
  EXPECT_THAT(error("loop.txt"), HasSubstr("cannot write it"));
  EXPECT_THROW(write_matrix(path("a.npy"), Csr<double>()), Error);
  EXPECT_THAT(names_in_folder(), ElementsAre("folder.txt", "loop.txt"));
}

}  // namespace
}  // namespace treadle
