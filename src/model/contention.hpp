#pragma once

#include <span>
#include <string_view>

#include <treadle/model/machine.hpp>

namespace treadle::detail {

/// Throws Error unless the model can work with it.
void check_machine(const Machine& machine);

/// How fast each of so many ranks is. They fill one node after another, and slow each other only as
/// far as their data, which is `bytes` on all nodes, comes from memory. It borrows the machine.
class Contention {
 public:
  Contention(const Machine& machine, int ranks, double bytes);

  CoreSpeed core() const;

  /// The cycles of a typical format that take as long as a product in `format`, for which the
  /// planner counts so many in cache and from memory.
  double cycles(std::string_view format, double cached, double streamed) const;

 private:
  const Machine& machine_;
  int busy_;
  double streamed_;  // the share of the data that the cache does not hold
};

/// The format without its size of block or its coding of values: "blocks" for "blocks-3x3".
std::string_view family_of(std::string_view format);

}  // namespace treadle::detail
