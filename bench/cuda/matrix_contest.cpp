#include "cuda/matrix_contest.hpp"

#include <fmt/core.h>

#include <chrono>

#include <treadle/cuda.hpp>

#include "cuda/library_cg.hpp"

namespace bench {
namespace {

/// Times the iterations of a solve after its first few. Each waits for the device.
class IterationClock {
 public:
  /// Takes the number of iterations so far, and returns whether the solve should go on.
  bool note(std::int64_t iterations) {
    if (iterations == kFirst) start_ = std::chrono::steady_clock::now();
    if (iterations == kLast) elapsed_ = std::chrono::steady_clock::now() - start_;
    return iterations < kLast;
  }

  double seconds_each() const {
    if (elapsed_.count() == 0) throw std::runtime_error("a solve ended before it was timed");
    return elapsed_.count() / (kLast - kFirst);
  }

 private:
  static constexpr int kFirst = 3;
  static constexpr int kLast = 33;

  std::chrono::steady_clock::time_point start_;
  std::chrono::duration<double> elapsed_{};
};

Duel duel_of(std::map<std::string, double> seconds) {
  const double treadle = seconds.extract("Treadle").mapped();
  const auto best = std::ranges::min_element(seconds, {}, [](auto& peer) { return peer.second; });
  return {treadle, best->second, best->first};
}

}  // namespace

MatrixContest::MatrixContest(const treadle::Csr<double>& a)
    : a_(a),
      operands_(a),
      x_(a.cols()),
      y_(a.rows()),
      peers_(CusparseProduct::all_for(a, x_.span(), y_.span())) {}

Duel MatrixContest::race_product() {
  gpu::copy<double>(operands_.x(), x_.data());
  const auto contender = [&](const std::string& name, auto queue) {
    return Contender{name, [this, name, queue] {
                       gpu::copy<double>(operands_.y(), y_.data());  // which the check has spoilt
                       const double seconds = time_on_device(queue);
                       gpu::copy<double>(y_.span(), operands_.y().data());
                       operands_.check(name);
                       return seconds;
                     }};
  };
  const treadle::cuda::Matrix<double> ours(a_);
  std::vector all{contender("Treadle", [&] { ours.multiply(kStream, x_.span(), y_.span()); })};
  for (const CusparseProduct& peer : peers_) {
    all.push_back(contender(peer.name(), [&peer] { peer.queue(); }));
  }
  return duel_of(race(all, kRounds));
}

Duel MatrixContest::race_cg(const std::string& product_name) {
  const DeviceArray<double> b(operands_.x());
  const DeviceArray<double> solution(a_.rows());
  treadle::cuda::Solver<double> ours(a_, {.method = treadle::Method::cg, .rtol = 1e-8});
  const LibraryCg theirs(a_, *std::ranges::find(peers_, product_name, &CusparseProduct::name),
                         x_.data(), y_.data());
  double our_residual = 0;
  const auto our_turn = [&] {
    IterationClock clock;
    const auto go_on = [&](const treadle::SolveProgress& now) {
      our_residual = now.residual;
      return clock.note(now.iterations);
    };
    ours.solve(kStream, b.span(), solution.span(), {.progress = go_on});
    return clock.seconds_each();
  };
  const auto their_turn = [&](LibraryCg::Calls calls) {
    IterationClock clock;
    const double residual = theirs.solve(calls, b.data(), solution.data(),
                                         [&](int iterations) { return clock.note(iterations); });
    // The same iterations from the same start must leave the same residual.
    if (std::abs(our_residual - residual) <= 1e-4 * residual) return clock.seconds_each();
    throw std::runtime_error(fmt::format("CG left {}, not {}", our_residual, residual));
  };
  std::vector<Contender> all{{"Treadle", our_turn}};
  for (const LibraryCg::Calls calls :
       {LibraryCg::Calls{true, true}, {true, false}, {false, true}, {false, false}}) {
    all.push_back({"cuBLAS and " + product_name, std::bind_front(their_turn, calls)});
  }
  return duel_of(race(all, kRounds));
}

}  // namespace bench
