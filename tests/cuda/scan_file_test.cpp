#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <treadle/cuda.hpp>

#include "cuda/device.hpp"

namespace treadle::test::file_scans {
namespace {

using DeviceFileScan = OnDevice;

TEST_F(DeviceFileScan, EndsAsTheHostsDoesForEachOperation) {
  using enum ScanOperation;
  const std::string path = testing::TempDir() + "treadle-" + std::to_string(getpid()) + ".txt";
  for (const char* const values : {"3\n-7\n4\n2\n", "0.5\n-1.5\n4\n0.25\n"}) {
    std::ofstream(path) << values;
    for (const ScanOperation operation : {sum, ScanOperation::product, min, max})
      EXPECT_EQ(cuda::scan_file(path, {operation}).last, scan_file(path, {operation}).last);
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace treadle::test::file_scans
