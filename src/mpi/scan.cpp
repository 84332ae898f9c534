#include <treadle/mpi/scan.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>

#include "core/named.hpp"
#include "model/scan_model.hpp"
#include "mpi/mpi_communicator.hpp"

std::string_view treadle::mpi::name(ElementScanAlgorithm algorithm) {
  return detail::name_among("scan algorithm", algorithm, {"auto", "hypercube", "tree"});
}

namespace treadle::detail {
namespace {

using Algorithm = mpi::ElementScanAlgorithm;

// A packet that is no larger is still in cache when it is combined.
constexpr double kMostPacketBytes = 256 << 10;

/// A rank in the binary tree that numbers them in order. Its subtree is ranks [first, end).
struct TreeNode {
  static constexpr int kNone = -1;

  TreeNode(int rank, int ranks) : end(ranks) {
    for (int root = ranks / 2; root != rank; root = (first + end) / 2) {
      parent = root;
      (rank < root ? end : first) = rank < root ? root : root + 1;
    }
    if (first < rank) left = (first + rank) / 2;
    if (rank + 1 < end) right = (rank + 1 + end) / 2;
  }

  int first = 0;
  int end;
  int parent = kNone;
  int left = kNone;
  int right = kNone;
};

class ElementScanner {
 public:
  ElementScanner(const MpiCommunicator& comm, const ElementScan& scan, std::int64_t packets)
      : comm_(comm),
        scan_(scan),
        packet_bytes_(ceil_div(scan.count, packets) * scan.element_bytes),
        bytes_(scan.count * scan.element_bytes),
        spare_(kSpares * packet_bytes_),
        messages_(comm) {}

  void run(Algorithm algorithm) {
    if (algorithm == Algorithm::tree) {
      const TreeNode node(comm_.rank(), comm_.size());
      go_up(node);
      go_down(node);
    } else {
      for_packets([&](const Packet& packet) { hypercube(packet); });
    }
    if (scan_.is_exclusive) for_packets([&](const Packet& packet) { pass_on(packet); });
    comm_.check();
  }

 private:
  static constexpr int kSpares = 3;

  struct Packet {
    const std::byte* in;
    std::byte* out;
    std::int64_t bytes;
  };

  /// In each round, two subcubes swap their totals and the higher one adds the lower's.
  void hypercube(const Packet& packet) {
    const int rank = comm_.rank();
    const std::byte* total = packet.in;
    const std::byte* prefix = packet.in;
    for (int bit = 1; bit < comm_.size(); bit *= 2) {
      const int partner = rank ^ bit;
      if (partner >= comm_.size()) continue;
      const bool is_last = 2 * bit >= comm_.size();
      const bool is_higher = partner < rank;
      if (is_higher || !is_last) messages_.receive(partner, spare(0), packet.bytes);
      if (!is_higher || !is_last) messages_.send(partner, total, packet.bytes);
      if (!is_higher) prefix = copied(prefix, packet);
      messages_.wait();
      if (!is_last) {
        total = is_higher ? combined(spare(0), total, spare(1), packet)
                          : combined(total, spare(0), spare(1), packet);
      }
      if (is_higher) prefix = combined(spare(0), prefix, packet.out, packet);
    }
    copied(prefix, packet);
  }

  /// Leaves the total of the ranks from `node.first` on, and sends the parent that of the subtree.
  /// No one needs the total of a subtree that ends with the last rank.
  void go_up(const TreeNode& node) {
    const bool reports = node.end < comm_.size();
    const bool hears_right = reports && node.right != TreeNode::kNone;
    for_packets([&](const Packet& packet) {
      if (node.left != TreeNode::kNone) messages_.receive(node.left, spare(0), packet.bytes);
      if (hears_right) messages_.receive(node.right, spare(1), packet.bytes);
      messages_.wait();
      const std::byte* total = packet.in;
      if (node.left != TreeNode::kNone) total = combined(spare(0), total, packet.out, packet);
      const std::byte* const own = total;
      if (hears_right) total = combined(total, spare(1), spare(2), packet);
      if (reports) messages_.send(node.parent, total, packet.bytes);
      copied(own, packet);
    });
  }

  /// Adds the total of the ranks before the subtree, and gives each child its own such total.
  void go_down(const TreeNode& node) {
    int which = 0;  // the last packet's spare may still be on its way to the left child
    for_packets([&](const Packet& packet) {
      std::byte* const before = spare(which ^= 1);
      if (node.first > 0) messages_.receive(node.parent, before, packet.bytes);
      messages_.wait();
      if (node.first > 0) {
        if (node.left != TreeNode::kNone) messages_.send(node.left, before, packet.bytes);
        combined(before, packet.out, packet.out, packet);
      }
      if (node.right != TreeNode::kNone) messages_.send(node.right, packet.out, packet.bytes);
    });
  }

  /// Gives each rank the result of the one before.
  void pass_on(const Packet& packet) {
    const int rank = comm_.rank();
    if (rank > 0) messages_.receive(rank - 1, spare(0), packet.bytes);
    if (rank + 1 < comm_.size()) messages_.send(rank + 1, packet.out, packet.bytes);
    messages_.wait();
    if (rank > 0) copied(spare(0), packet);
  }

  template <class Work>
  void for_packets(const Work& work) {
    for (std::int64_t done = 0; done < bytes_; done += packet_bytes_) {
      work({static_cast<const std::byte*>(scan_.in) + done,
            static_cast<std::byte*>(scan_.out) + done, std::min(packet_bytes_, bytes_ - done)});
    }
    messages_.wait();
  }

  // After a failure the left operand is passed on, so that the operation only ever sees values.
  const std::byte* combined(const std::byte* left, const std::byte* right, std::byte* to,
                            const Packet& packet) {
    bool done = false;
    comm_.attempt([&] {
      scan_.combine(left, right, to, packet.bytes / scan_.element_bytes);
      done = true;
    });
    if (!done) std::memmove(to, left, packet.bytes);
    return to;
  }

  static const std::byte* copied(const std::byte* from, const Packet& packet) {
    if (from != packet.out) std::memcpy(packet.out, from, packet.bytes);
    return packet.out;
  }

  std::byte* spare(int which) { return spare_.data() + which * packet_bytes_; }

  const MpiCommunicator& comm_;
  const ElementScan& scan_;
  std::int64_t packet_bytes_;
  std::int64_t bytes_;
  Buffer<std::byte> spare_;
  Messages messages_;
};

struct ScanPlan {
  Algorithm algorithm = Algorithm::hypercube;
  std::int64_t packets = 1;
};

ScanPlan plan_for(const ElementScan& scan, int ranks, const mpi::ElementScanOptions& options) {
  if (options.algorithm > Algorithm::tree) throw Error("no such algorithm");
  if (options.packets < 0) throw Error("packets must not be negative");
  if (!(options.latency > 0) || !(options.bandwidth > 0)) {
    throw Error("latency and bandwidth must be positive");
  }
  const ScanModel model{ranks,
                        static_cast<double>(scan.count * scan.element_bytes),
                        {options.latency, options.bandwidth}};
  const bool by_tree =
      options.algorithm == Algorithm::automatic
          ? ranks > 1 && model.tree_seconds(model.best_packets()) < model.hypercube_seconds()
          : options.algorithm == Algorithm::tree;
  const double packets = options.packets > 0 ? static_cast<double>(options.packets)
                                             : std::max(by_tree ? model.best_packets() : 1,
                                                        std::ceil(model.bytes / kMostPacketBytes));
  return {by_tree ? Algorithm::tree : Algorithm::hypercube,
          static_cast<std::int64_t>(std::max(1.0, std::min<double>(packets, scan.count)))};
}

}  // namespace

void together(const MpiCommunicator& comm, const std::function<void()>& work) {
  comm.together(work);
}

bool is_first(const MpiCommunicator& comm) {
  return comm.is_root();
}

void scan_elements(const MpiCommunicator& comm, const ElementScan& scan,
                   const mpi::ElementScanOptions& options) {
  ScanPlan plan;
  std::optional<ElementScanner> scanner;
  comm.together([&] {
    scan.check();
    plan = plan_for(scan, comm.size(), options);
    scanner.emplace(comm, scan, plan.packets);
  });
  comm.check_same({{"the length", scan.count},
                   {"the size of an element", scan.element_bytes},
                   {"the choice of an exclusive scan", scan.is_exclusive ? 1 : 0},
                   {"the algorithm", static_cast<int>(plan.algorithm)},
                   {"the number of packets", plan.packets}});
  if (scanner) scanner->run(plan.algorithm);
}

}  // namespace treadle::detail
