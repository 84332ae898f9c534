// tests/apps/scan_command_test.cpp has the formats and the faults.
#include <treadle/io/scan_file.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using ScanFile = FileTest;

TEST_F(ScanFile, WritesTheTotalsOfEachSegment) {
  const FileScanResult result =
      scan_file(file("2\n3\n4\n5\n", "values.txt"), {.operation = ScanOperation::product,
                                                     .exclusive = true,
                                                     .keys = file("a\na\nb\nb\n", "keys.txt"),
                                                     .output = path("totals.txt")});
  EXPECT_EQ(contents_of(path("totals.txt")), "1\n2\n1\n4\n");
  EXPECT_EQ(result.values, 4);
  EXPECT_EQ(result.segments, 2);
  EXPECT_EQ(std::get<std::int64_t>(result.last), 4);
}

TEST_F(ScanFile, NeedsNoOutput) {
  EXPECT_EQ(std::get<double>(scan_file(file("1\n0.5\n", "values.txt")).last), 1.5);
  EXPECT_THAT(names_in_folder(), testing::ElementsAre("values.txt"));
}

}  // namespace
}  // namespace treadle
