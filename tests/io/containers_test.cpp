// Compression, archives and pipes.
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include <treadle/core/error.hpp>
#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Containers = FileTest;

const std::string kMatrix = kGeneral + "2 2 2\n1 2 3\n2 1 4\n";
const std::string kRhs = kArray + "2 1\n5\n6\n";

TEST_F(Containers, AreRecognisedByContent) {
  for (const char* name :
       {"a.gz", "a.bz2", "a.xz", "a.zst", "a.tar", "a.tar.gz", "a.tar.xz", "a.zip"}) {
    const auto plain_name = file(contents_of(packed({{"m.mtx", kMatrix}}, name)));
    EXPECT_THAT(dense(read_matrix<double>(plain_name)), ElementsAre(0, 3, 4, 0)) << name;
  }
  EXPECT_THAT(read_vector<double>(packed({{"b", kRhs}}, "b.xz")), ElementsAre(5, 6));
}

TEST_F(Containers, MayComeThroughAPipe) {
  for (const std::string& bytes :
       {kMatrix, contents_of(packed({{"m/m.mtx", kMatrix}}, "m.tar.gz"))}) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
    close(ends[1]);
    EXPECT_THAT(dense(read_matrix<double>(fmt::format("/dev/fd/{}", ends[0]))),
                ElementsAre(0, 3, 4, 0));
    close(ends[0]);
  }
}

TEST_F(Containers, YieldTheRightHandSideInAnyOrder) {
  Members members{{"m/", ""},
                  {"m/._m.mtx", "attributes"},
                  {"m/m.mtx", kMatrix},
                  {"m/m_b.mtx", kArray + "2 2\n5\n6\n7\n8\n"},
                  {"m/m_coord.mtx", "not read"}};
  for (int turn = 0; turn < 2; ++turn) {
    const auto archive = packed(members, "download.tar.gz");
    const MatrixFile<double> loaded = load_matrix(archive, {.with_rhs = true});
    EXPECT_THAT(dense(std::get<Csr<double>>(loaded.csr)), ElementsAre(0, 3, 4, 0));
    EXPECT_EQ(loaded.rhs, (DenseColumns<double>{std::vector<double>{5, 6, 7, 8}, 2}));
    EXPECT_FALSE(load_matrix(archive).rhs);
    std::ranges::reverse(members);
  }
}

TEST_F(Containers, YieldTheMemberThatIsNamedAsItsFolder) {
  Members members{{"m/other.mtx", "damaged"}, {"m/b.mtx", kRhs}, {"m/m.mtx", kMatrix}};
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_THAT(dense(read_matrix<double>(packed(members, "m.tar"))), ElementsAre(0, 3, 4, 0));
    std::ranges::reverse(members);
  }
}

TEST_F(Containers, DoNotTakeTheErrorOfACallbackForAFaultyMember) {
  const auto archive = packed({{"m/other.mtx", kMatrix}, {"m/m.mtx", kMatrix}}, "m.tar");
  int calls = 0;
  const auto stop_once = [&](std::int64_t, std::int64_t) {
    if (calls++ == 0) throw Error("stop");
  };
  EXPECT_EQ(error_of([&] { read_matrix<double>(archive, {.progress = stop_once}); }), "stop");
}

TEST_F(Containers, YieldALoneArrayOfAnyName) {
  for (const std::string name : {"load_x.npy", "rhs_b.npy", "_u.npy", "gr\xc3\xb6\xc3\x9f.npy"}) {
    std::string zip = contents_of(packed({{name, npy<double>("f8", "2,", {5, 6})}}, "v.zip"));
    zip[7] |= 8;  // the name is in UTF-8
    EXPECT_EQ(std::get<DenseColumns<double>>(load_any(file(zip), {})).length(), 2);
  }
}

TEST_F(Containers, NameTheMemberAtFault) {
  const auto error = [&](const Members& members) {
    return error_of([&] { load_matrix(packed(members, "m.tar"), {.with_rhs = true}); });
  };
  EXPECT_THAT(error({{"m/m.mtx", kGeneral + "1 1 1\n1 1 x\n"}}),
              HasSubstr("m.tar (m/m.mtx), line 3"));
  EXPECT_THAT(error({{"m/m_b.mtx", kRhs}}), HasSubstr("holds no matrix"));
  EXPECT_THAT(error({{"a.mtx", kMatrix}, {"b.mtx", kMatrix}}), HasSubstr("both a.mtx and b.mtx"));
  EXPECT_THAT(error({{"m/m.mtx", kMatrix}, {"m/m_b.mtx", kArray + "1 1\n5\n"}}),
              HasSubstr("m/m_b.mtx has length 1, but the matrix has 2 rows"));
}

TEST_F(Containers, NeverTurnDamageIntoAnotherMatrix) {
  for (const char* name : {"a.gz", "a.tar.gz", "a.xz", "a.zip"}) {
    const std::string whole = contents_of(packed({{"m.mtx", kMatrix}}, name));
    for (std::size_t at = 0; at < whole.size(); ++at) {
      std::string flipped = whole;
      flipped[at] ^= 1;
      for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
        std::vector<double> values;
        const std::string error =
            error_of([&] { values = dense(read_matrix<double>(file(damaged))); });
        if (error == "no error") {
          EXPECT_THAT(values, ElementsAre(0, 3, 4, 0)) << name << " at byte " << at;
        } else {
          EXPECT_THAT(error, StartsWith(path("a.mtx").string()));
        }
      }
    }
  }
}

TEST_F(Containers, SayThatGzipIsCutShortOrDamaged) {
  std::string bytes = contents_of(packed({{"m", kMatrix}}, "a.gz"));
  EXPECT_THAT(matrix_error(file(bytes.substr(0, bytes.size() - 1))), HasSubstr("cut short"));
  bytes[bytes.size() - 8] ^= 1;  // the checksum
  EXPECT_THAT(matrix_error(file(bytes)), HasSubstr("damaged"));
}

TEST_F(Containers, CannotHideASizeBeyondMemory) {
  const auto a = packed({{"m", kGeneral + "9 9 9000000000000000\n1 1 1\n"}}, "a.gz");
  EXPECT_THAT(matrix_error(a), HasSubstr("line 2: the declared size needs"));
}

}  // namespace
}  // namespace treadle
