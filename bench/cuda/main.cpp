// usage: cuda_bench [SCALE]. The scale multiplies all sizes.
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <future>
#include <string_view>
#include <vector>

#include "cuda/matrices.hpp"
#include "cuda/matrix_contest.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

void run(double scale) {
  fmt::print("Microseconds on {}\n", treadle::cuda::device_name());
  Table table("work");
  const auto add = [&](const std::string& work, const std::string& input, const Duel& duel) {
    const double speed_up = duel.peer / duel.treadle;
    table.add(work + " " + input, {{"Treadle", 1e6 * duel.treadle},
                                   {"peer", 1e6 * duel.peer},
                                   {"speed-up", speed_up},
                                   {"which", duel.peer_name}});
    table.note(input, work, speed_up);
  };

  // Making them takes longer than all the races.
  std::vector<std::future<treadle::Csr<double>>> matrices;
  matrices.reserve(kMatrixKinds.size());
  for (const MatrixKind& kind : kMatrixKinds) {
    matrices.push_back(std::async(std::launch::async, kind.make, scale));
  }
  for (const auto& matrix : matrices) matrix.wait();

  add("scan", "uint32", race_scan(static_cast<std::int64_t>(scale * (1 << 28))));
  for (auto matrix = matrices.begin(); const MatrixKind& kind : kMatrixKinds) {
    const treadle::Csr<double> a = matrix++->get();
    MatrixContest contest(a);
    const Duel product = contest.race_product();
    add("product", kind.name, product);
    if (kind.is_definite) add("CG", kind.name, contest.race_cg(product.peer_name));
    if (kind.name == std::string_view("reservoir7")) add("multigrid", kind.name, race_multigrid(a));
  }
  table.conclude("scan", "sum scan, speed-up over CUB", {.each_at_least = 0.95});
  table.conclude("product", "product, speed-up over cuSPARSE's best",
                 {.mean_at_least = 1.3, .each_at_least = 0.9});
  table.conclude("CG", "Jacobi-CG iteration, speed-up over cuSPARSE and cuBLAS",
                 {.each_at_least = 1.4});
  table.conclude("multigrid", "multigrid iterations a second, over the processor's",
                 {.each_at_least = 10});
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  bench::run(argc > 1 ? std::stod(argv[1]) : 1);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "cuda_bench: {}\n", error.what());
  return 2;
}
