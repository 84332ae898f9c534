// Solver with no options, against PARDISO and against the best method that could have been named.
#include <fmt/format.h>

#include <chrono>

#include <treadle/solve/solver.hpp>

#include "harness/timing.hpp"
#include "sections/direct_case.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using treadle::Method;
using treadle::Preconditioner;
using treadle::SolverOptions;

std::string words_for(Method method, Preconditioner preconditioner) {
  const bool has_none =
      preconditioner == Preconditioner::none || preconditioner == Preconditioner::automatic;
  return has_none ? std::string(name(method))
                  : fmt::format("{} + {}", name(method), name(preconditioner));
}

/// All that have a chance on such a matrix, factors last.
template <class T>
std::vector<SolverOptions> nameable(const Case<T>& system, bool is_square) {
  using enum Method;
  using P = Preconditioner;
  if (!is_square) return {{lsmr}, {lu}};
  if (system.kind.is_definite) return {{cg, P::amg}, {cg, P::ic0}, {cg, P::jacobi}, {cholesky}};
  std::vector<SolverOptions> all{{fgmres, P::schur}, {bicgstab, P::ilu0}, {bicgstab, P::amg}};
  all.push_back({system.kind.is_symmetric ? ldlt : lu});
  return all;
}

/// The seconds of a set-up and a solve, or infinity if it fails or takes more than `most`.
template <class T>
double seconds_to_solve(const Csr<T>& a, std::span<const T> b, std::span<T> x,
                        const SolverOptions& options, double most) try {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto check_time = [&](double) {
    if (seconds() > most) throw treadle::Error("too slow");
  };
  const bool converged =
      treadle::Solver<T>(a, options, {.on_factoring = check_time})
          .solve(b, x, {.progress = [&](const auto&) { return seconds() <= most; }})
          .converged;
  return converged ? seconds() : HUGE_VAL;
} catch (const treadle::Error&) {  // also for a preconditioner that does not suit the matrix
  return HUGE_VAL;
}

/// `square` is the system itself, or else its normal equations, which PARDISO is given.
template <class T>
std::vector<Cell> race_automatic(const Csr<T>& a, const std::vector<T>& b, Case<T> square,
                                 const Settings& settings, bool is_small) {
  const auto timed = [&](const auto& work) {
    if (!is_small) return seconds_of(work);
    return take_turn([&](std::int64_t calls) { return seconds_of(work, calls); });
  };
  treadle::Report report;
  const auto turn_of = [&](SolverOptions options, treadle::Report& kept) {
    options.threads = settings.threads;
    return [&, options] {
      const double seconds =
          timed([&] { kept = treadle::Solver<T>(a, options).solve(b, square.x); });
      if (!kept.converged) throw std::runtime_error(kept.message);
      square.check("Treadle", square.a);
      return seconds;
    };
  };
  std::vector<Contender> contenders{{"Treadle", turn_of({}, report)}};
  bool is_peer_wrong = false;  // its time counts all the same
  for (const int threads : {settings.threads, 1}) {
    if (!make_pardiso<T>(square.kind, threads) || (!is_small && contenders.size() > 1)) break;
    contenders.push_back({"PARDISO", [&, threads] {
                            const double seconds = pardiso_seconds(square, threads, is_small);
                            is_peer_wrong |= square.take_error(square.a) > kMostPeerError;
                            return seconds;
                          }});
  }

  // No method that is slower than the automatic choice can be the best, unless it is that choice.
  treadle::Report named;
  if (!is_small) {
    double least = 1.2 * contenders.front().turn();
    SolverOptions best{report.method, report.preconditioner};
    for (SolverOptions options : nameable(square, a.rows() == a.cols())) {
      options.threads = settings.threads;
      const double seconds = seconds_to_solve<T>(a, b, square.x, options, least);
      if (seconds < least) std::tie(least, best) = std::pair(seconds, options);
    }
    contenders.push_back({"named", turn_of(best, named)});
  }

  const auto seconds = race(contenders, settings.rounds);
  const double ours = seconds.at("Treadle");
  const double unit = is_small ? 1e3 : 1;
  std::vector<Cell> row{{"choice          ", words_for(report.method, report.preconditioner)},
                        {"steps", std::ssize(report.choices)},
                        {"Treadle", unit * ours},
                        {"PARDISO", "absent"}};
  if (seconds.contains("PARDISO")) {
    row.back().value = unit * seconds.at("PARDISO");
    row.push_back({"speed-up", seconds.at("PARDISO") / ours});
    row.push_back({"its x", is_peer_wrong ? "wrong" : "right"});
  }
  if (is_small) return row;
  row.push_back({"best named      ", words_for(named.method, named.preconditioner)});
  row.push_back({"over it", ours / seconds.at("named")});
  return row;
}

Table automatic_table(const Settings& settings, bool is_small) {
  return table_of_systems(settings, [&]<class T>(const Csr<T>& a, const std::vector<T>& b) {
    if constexpr (std::same_as<T, double>) {
      if (a.rows() != a.cols())
        return race_automatic(a, b, normal_case(a, b, settings.threads), settings, is_small);
    }
    return race_automatic(a, b, Case<T>(a, b, settings.threads), settings, is_small);
  });
}

}  // namespace

void automatic(const Settings& settings) {
  fmt::print(
      "Seconds of set-up and solve with no options. For least squares, PARDISO is given the "
      "normal equations\n");
  const Table table = automatic_table(settings, false);
  table.conclude("speed-up", "No options, speed-up over PARDISO",
                 {.mean_at_least = 4, .each_at_least = 1.3});
  table.conclude("over it", "No options, time over the best method that can be named",
                 {.each_at_most = 1.5, .mean_at_most = 1.15});
}

void small_automatic(const Settings& settings) {
  fmt::print("Milliseconds of set-up and solve with no options\n");
  automatic_table(settings, true)
      .conclude("speed-up", "No options, speed-up over PARDISO",
                {.mean_at_least = 2.5, .each_at_least = 1});
}

}  // namespace bench
