// Strong scaling: the same work on 1, 2, 4 and more threads.
#include <fmt/format.h>

#include <memory>
#include <numeric>

#include <treadle/direct/cholesky.hpp>
#include <treadle/scan/scan.hpp>
#include <treadle/solve/solver.hpp>

#include "harness/operands.hpp"
#include "harness/problem.hpp"
#include "harness/table.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

class Scaling {
 public:
  explicit Scaling(const Settings& settings) : settings_(settings) {
    fmt::print("Milliseconds on one thread, and the speed-up on more\n");
  }

  /// Adds a row from the turn that `turn_on(threads)` makes for each count.
  template <class TurnOn>
  void add(const std::string& name, const TurnOn& turn_on) {
    std::vector<Contender> all;
    for (int threads = 1; threads < 2 * settings_.threads; threads *= 2) {
      const int count = std::min(threads, settings_.threads);
      all.push_back({std::to_string(count), turn_on(count)});
    }
    const auto seconds = race(all, settings_.rounds);
    std::vector<Cell> row{{"ms", 1e3 * seconds.at("1")}};
    for (const Contender& more : std::span(all).subspan(1)) {
      row.push_back({more.name, seconds.at("1") / seconds.at(more.name)});
    }
    table_.add(name, row);
  }

  void conclude(const std::string& work) const {
    table_.conclude(std::to_string(settings_.threads),
                    fmt::format("{}, speed-up on {} threads", work, settings_.threads));
  }

 private:
  const Settings& settings_;
  Table table_{"input"};
};

/// `solve(a, b, x, threads)` is timed whole, and must leave a solution.
template <class Solve>
void scale_solves(const Settings& settings, const std::string& work, const Solve& solve) {
  Scaling scaling(settings);
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    const std::vector<double> b = problem.random_rhs();
    scaling.add(file, [&](int threads) {
      return [&, threads] {
        std::vector<double> x(b.size());
        const double seconds = take_turn([&](std::int64_t calls) {
          return seconds_of([&] { solve(problem.csr, b, x, threads); }, calls);
        });
        problem.check_solution(b, x);
        return seconds;
      };
    });
  }
  scaling.conclude(work);
}

}  // namespace

void product_scaling(const Settings& settings) {
  Scaling scaling(settings);
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    Operands operands(problem.csr);
    scaling.add(file, [&](int threads) {
      const auto a = std::make_shared<treadle::Matrix<double>>(
          problem.csr, treadle::MatrixOptions{.threads = threads});
      return operands.contender("Treadle", [a](auto x, auto y) { a->multiply(x, y); }).turn;
    });
  }
  scaling.conclude("product");
}

void solve_scaling(const Settings& settings) {
  scale_solves(settings, "set-up and solve", [](auto& a, auto& b, auto& x, int threads) {
    treadle::Solver<double>(a, {.rtol = kSolvedAt, .threads = threads}).solve(b, x);
  });
}

void cholesky_scaling(const Settings& settings) {
  scale_solves(settings, "Cholesky", [](auto& a, auto& b, auto& x, int threads) {
    treadle::Cholesky<double>(a, {.threads = threads}).solve(b, x);
  });
}

void scan_scaling(const Settings& settings) {
  Scaling scaling(settings);
  for (const int bits : {16, 20, 24, 27}) {
    std::vector<std::uint32_t> in(1 << bits);
    std::iota(in.begin(), in.end(), 0);
    std::vector<std::uint32_t> expected(in.size());
    std::inclusive_scan(in.begin(), in.end(), expected.begin());
    scaling.add(fmt::format("2^{} uint32", bits), [&](int threads) {
      return [&, threads] {
        std::vector<std::uint32_t> out(in.size());
        const auto scan = [&] {
          treadle::inclusive_scan(in, out, treadle::Sum{}, {.threads = threads});
        };
        const double seconds =
            take_turn([&](std::int64_t calls) { return seconds_of(scan, calls); });
        if (out != expected) throw std::runtime_error("a scan is wrong");
        return seconds;
      };
    });
  }
  scaling.conclude("sum scan");
}

}  // namespace bench
