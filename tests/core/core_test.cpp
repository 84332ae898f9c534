#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

#include <treadle/core/buffer.hpp>
#include <treadle/core/threads.hpp>

#include "core/os/memory.hpp"
#include "core/pool.hpp"

namespace treadle::detail {
namespace {

TEST(Memory, AControlGroupHasItsLimitLeftLessWhatItCannotGiveBack) {
  const auto folder = std::filesystem::path(testing::TempDir()) / "treadle-memory-group";
  create_directories(folder);
  std::ofstream(folder / "memory.max") << "max\n";
  EXPECT_EQ(memory_left_in_group(folder), std::nullopt);
  std::ofstream(folder / "memory.max") << "1000\n";
  std::ofstream(folder / "memory.stat") << "anon 300\nfile 650\n";
  EXPECT_EQ(memory_left_in_group(folder), 700);
  remove(folder / "memory.max");
  std::ofstream(folder / "memory.limit_in_bytes") << "2000\n";
  std::ofstream(folder / "memory.stat") << "cache 900\nrss 100\ntotal_rss 400\n";
  EXPECT_EQ(memory_left_in_group(folder), 1600);
  remove_all(folder);
}

TEST(Buffer, StartsOnACacheLineAndCopiesDeeply) {
  for (const std::int64_t size : {1, 1000, 1'000'000}) {
    Buffer<double> buffer(size, 2.0);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64, 0);
    const Buffer<double> copy = buffer;
    buffer[size - 1] = 3;
    EXPECT_EQ(copy[size - 1], 2);
  }
  EXPECT_THROW(Buffer<double>(INT64_MAX), std::bad_alloc);
}

TEST(Pool, LendsSeparateArraysAndReusesThem) {
  const Pool<int> pool;
  const int* first = nullptr;
  {
    auto one = pool.borrow(10);
    auto other = pool.borrow(10);
    first = one.data();
    EXPECT_NE(first, other.data());
  }
  EXPECT_EQ(pool.borrow(5).data(), first);
}

TEST(Buffer, CopiesAndConvertsOnThreads) {
  std::vector<int> values(200'001);
  std::iota(values.begin(), values.end(), -5);
  EXPECT_TRUE(std::ranges::equal(Buffer<double>(std::span(values), {.threads = 3}), values));
}

TEST(ReserveThreads, TakesOnlyThoseThatFitUnderALimit) {
  if (address_space_is_limited()) GTEST_SKIP();
  EXPECT_EQ(reserve_threads({.threads = 7}), 7);
  const pid_t child = fork();
  if (child == 0) {
    const auto room = static_cast<rlim_t>(
        number_after("VmSize:", "/proc/self/status").value_or(0) * 1024 + (300 << 20));
    const rlimit limit{room, room};
    setrlimit(RLIMIT_AS, &limit);
    _exit(reserve_threads({.threads = 7}));
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 2);
}

}  // namespace
}  // namespace treadle::detail
