// Sparse Cholesky against CHOLMOD's, on the same cores.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "harness/peak.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "peers/cholmod.hpp"
#include "peers/threading.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using Factors = treadle::Cholesky<double>;

constexpr int kManyVectors = 32;
constexpr double kMostBackwardError = 1e-14;
// Below this many entries a matrix has the targets of a small one.
constexpr std::int64_t kLargeEntries = 1'000'000;

/// Right-hand sides, and the check of every contender's solutions.
class Systems {
 public:
  Systems(const Problem& problem, int vectors) : problem_(problem) {
    const std::vector<double> one = problem.random_rhs();
    for (int v = 0; v < vectors; ++v) {
      std::ranges::rotate_copy(one, one.begin() + v % std::ssize(one), std::back_inserter(b_));
    }
    x_.resize(b_.size());
  }

  void solve(const Factors& factors) {
    factors.solve(b_, x_, std::ssize(b_) / problem_.csr.rows());
  }
  void solve(Cholmod& cholmod) { cholmod.solve(b_, x_); }

  /// Of the last vector, |b - A x| against |A| |x| + |b| in the maximum norm.
  void check(const std::string& who) {
    const treadle::Csr<double>& a = problem_.csr;
    const auto b = std::span(b_).last(a.rows());
    const auto x = std::span(x_).last(a.rows());
    double residual = 0;
    double size = 0;
    for (int i = 0; i < a.rows(); ++i) {
      double rest = b[i];
      double terms = std::abs(b[i]);
      for (int k = problem_.offsets[i]; k < problem_.offsets[i + 1]; ++k) {
        rest -= a.values()[k] * x[a.columns()[k]];
        terms += std::abs(a.values()[k] * x[a.columns()[k]]);
      }
      residual = std::isnan(rest) ? HUGE_VAL : std::max(residual, std::abs(rest));
      size = std::max(size, terms);
    }
    if (!(residual < kMostBackwardError * size)) {
      throw std::runtime_error(
          fmt::format("{}: {} has a backward error of {}", problem_.file, who, residual / size));
    }
    std::ranges::fill(x_, 0);
  }

 private:
  const Problem& problem_;
  std::vector<double> b_;
  std::vector<double> x_;
};

template <class Work>
double turn_of(const Work& work) {
  return take_turn([&](std::int64_t calls) { return seconds_of(work, calls); });
}

/// Enters `turn` with the threading that suits CHOLMOD best in a trial of each.
Contender at_its_best(const std::string& name, int threads, const std::function<double()>& turn) {
  const auto with = [turn](const Threading& threading) {
    const ThreadingScope scope(threading);
    return turn();
  };
  std::vector<Threading> ways{{1, false}};
  if (threads > 1) ways.insert(ways.end(), {{1, true}, {threads, false}, {threads, true}});
  std::vector<double> trials(ways.size());
  std::ranges::transform(ways, trials.begin(), with);
  const Threading best = ways[std::ranges::min_element(trials) - trials.begin()];
  return {name, [=] { return with(best); }};
}

void add_peer(std::vector<Cell>& row, const std::map<std::string, double>& seconds,
              const std::string& peer, const std::string& ratio) {
  row.push_back({peer, "absent"});
  if (!seconds.contains(peer)) return;
  row.back().value = 1e3 * seconds.at(peer);
  row.push_back({ratio, seconds.at(peer) / seconds.at("Treadle")});
}

}  // namespace

void cholesky(const Settings& settings) {
  fmt::print(
      "Milliseconds to analyse and factor. \"Told\" is CHOLMOD when told which ordering Treadle "
      "took\n");
  Table table;
  bool large = false;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    large = large || problem.csr.nonzeros() >= kLargeEntries;
    Systems systems(problem, 1);
    std::unique_ptr<Factors> factors;
    const auto ours = [&] {
      factors.reset();
      factors = std::make_unique<Factors>(problem.csr,
                                          treadle::CholeskyOptions{.threads = settings.threads});
    };
    std::vector<Contender> contenders{{"Treadle", [&] {
                                         const double seconds = turn_of(ours);
                                         systems.solve(*factors);
                                         systems.check("Treadle");
                                         factors.reset();
                                         return seconds;
                                       }}};
    ours();  // starts the threads, which belong to no one factorisation
    const treadle::CholeskyCost cost = factors->cost();
    factors.reset();
    const std::optional<double> our_peak = peak_bytes_of(ours);
    factors.reset();

    const auto cholmod = make_cholmod(problem);
    const auto theirs = [&](treadle::CholeskyOrdering ordering) {
      cholmod->forget();
      cholmod->analyse(ordering);
      cholmod->factor();
    };
    const auto enter = [&](const std::string& name, treadle::CholeskyOrdering ordering) {
      contenders.push_back(at_its_best(name, settings.threads, [&, ordering] {
        const double seconds = turn_of([&] { theirs(ordering); });
        systems.solve(*cholmod);
        systems.check("CHOLMOD");
        cholmod->forget();
        return seconds;
      }));
    };
    std::optional<double> their_peak;
    if (cholmod) {
      enter("CHOLMOD", treadle::CholeskyOrdering::automatic);
      enter("told", cost.ordering);
      const ThreadingScope frugal({});
      their_peak = peak_bytes_of([&] { theirs(treadle::CholeskyOrdering::automatic); });
      cholmod->forget();
    }

    const auto seconds = race(contenders, settings.rounds);
    std::vector<Cell> row{{"order", cost.ordering == treadle::CholeskyOrdering::amd ? "AMD" : "ND"},
                          {"Gflop", cost.operations / 1e9},
                          {"Treadle", 1e3 * seconds.at("Treadle")}};
    add_peer(row, seconds, "CHOLMOD", "speed-up");
    add_peer(row, seconds, "told", "over told");
    if (our_peak && their_peak) {
      row.insert(row.end(), {{"MB", *our_peak / 1e6}, {"memory", *our_peak / *their_peak}});
    }
    table.add(file, row);
  }
  table.conclude(
      "speed-up", "Cholesky, speed-up over CHOLMOD",
      large ? Target{.mean_at_least = 1.2, .each_at_least = 0.9} : Target{.mean_at_least = 1.0});
  table.conclude("over told", "Cholesky, speed-up over CHOLMOD with the same ordering method");
  table.conclude("memory", "Cholesky, peak memory over CHOLMOD's", {.each_at_most = 1.3});
}

void refactor(const Settings& settings) {
  fmt::print("Milliseconds to factor again and to solve, with the same ordering method\n");
  Table table;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    Factors factors(problem.csr, {.threads = settings.threads});
    const auto cholmod = make_cholmod(problem);
    if (cholmod) cholmod->analyse(factors.cost().ordering);

    std::vector<Cell> row;
    const auto compare = [&](const std::string& work, const std::function<double()>& ours,
                             const std::function<double()>& theirs) {
      std::vector<Contender> contenders{{"Treadle", ours}};
      if (cholmod) contenders.push_back(at_its_best("CHOLMOD", settings.threads, theirs));
      const auto seconds = race(contenders, settings.rounds);
      row.push_back({work, 1e3 * seconds.at("Treadle")});
      row.push_back({work + " gain", "absent"});
      if (cholmod) row.back().value = seconds.at("CHOLMOD") / seconds.at("Treadle");
    };
    compare(
        "factor", [&] { return turn_of([&] { factors.factor(problem.csr); }); },
        [&] { return turn_of([&] { cholmod->factor(); }); });
    for (const int vectors : {1, kManyVectors}) {
      Systems systems(problem, vectors);
      const auto solves = [&](const std::string& who, auto& solver) {
        const double seconds = turn_of([&] { systems.solve(solver); });
        systems.check(who);
        return seconds;
      };
      compare(
          fmt::format("solve {}", vectors), [&] { return solves("Treadle", factors); },
          [&] { return solves("CHOLMOD", *cholmod); });
    }
    table.add(file, row);
  }
  table.conclude("factor gain", "Cholesky of new values, speed-up over CHOLMOD");
  for (const int vectors : {1, kManyVectors}) {
    table.conclude(fmt::format("solve {} gain", vectors),
                   fmt::format("Cholesky solve for {} at once, speed-up over CHOLMOD", vectors));
  }
}

}  // namespace bench
