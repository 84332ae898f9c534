#include <treadle/io/machine_file.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using MachineFile = FileTest;

TEST_F(MachineFile, OfVersionOneHasItsDefaultsFilledIn) {
  const Machine machine = read_machine(file(R"({"version": 1, // written by hand
      "cores": [{"product_speed": 2e9, "memory_bandwidth": 8e9}],
      "network": {"latency": 4e-6, "bandwidth": 1e9}})"));
  ASSERT_EQ(machine.cores.size(), 1);
  EXPECT_EQ(machine.cores[0].product, 2e9);
  EXPECT_EQ(machine.cores[0].memory, 8e9);
  const Network network = machine.network.value_or(Network());
  EXPECT_EQ(network.link.latency, 4e-6);
  EXPECT_EQ(network.swap_bandwidth, 1e9);
  EXPECT_EQ(network.gap, 1e-6);
  EXPECT_EQ(network.overlap, 0);
  EXPECT_EQ(machine.cache_bytes, Machine().cache_bytes);
  EXPECT_TRUE(machine.formats.empty());
}

TEST_F(MachineFile, ReadsBackWhatWasWritten) {
  const Machine written{
      {{3, 4}, {1, 2}}, Network{{1e-6, 8}, 6, 2e-7, 0.5}, 5e7, {{"blocks", {2, 3}}}};
  const Machine machine = read_machine(file(machine_json(written)));
  EXPECT_EQ(machine.cores.at(1).memory, 2);
  EXPECT_EQ(machine.network.value_or(Network()).swap_bandwidth, 6);
  EXPECT_EQ(machine.cache_bytes, 5e7);
  EXPECT_EQ(machine.formats.at("blocks").streamed, 3);
  EXPECT_EQ(machine_json(machine), machine_json(written));
  EXPECT_FALSE(read_machine(file(machine_json({}))).network);
}

}  // namespace
}  // namespace treadle
