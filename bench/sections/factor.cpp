// Factorization against PARDISO and MUMPS on large systems, and against splu and KLU on small ones.
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <optional>

#include <treadle/io/files.hpp>
#include <treadle/solve/solver.hpp>

#include "bench_paths.hpp"
#include "harness/child.hpp"
#include "harness/peak.hpp"
#include "sections/direct_case.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

template <class T>
class OurFactors final : public DirectPeer<T> {
 public:
  explicit OurFactors(treadle::FactorizationOptions options) : options_(std::move(options)) {}

  void take(const Csr<T>& a) override { a_ = &a; }
  void analyse() override {}
  void factor() override {
    factors_ ? factors_->update(*a_)
             : void(factors_ = std::make_unique<treadle::Factorization<T>>(*a_, options_));
  }
  void solve(std::span<const T> b, std::span<T> x) override { factors_->solve(b, x); }

 private:
  treadle::FactorizationOptions options_;
  const Csr<T>* a_ = nullptr;
  std::unique_ptr<treadle::Factorization<T>> factors_;
};

/// A solver's turns on a large system. Each gives the time of a first solve, and notes the others.
struct Record {
  std::vector<double> again;
  std::optional<double> peak;
};

template <class T, class Make>
void enter(std::vector<Contender>& contenders, const std::string& name, Case<T>& system,
           Record& record, const Make& make) {
  if (!make()) return;
  const auto turn = [&, name, make] {
    const std::unique_ptr<DirectPeer<T>> solver = make();
    const auto factor_and_solve = [&] {
      solver->factor();
      solver->solve(system.b, system.x);
    };
    solver->take(system.a);
    double seconds = 0;
    record.peak = peak_bytes_of(
        [&] { seconds = seconds_of([&] { solver->analyse(); }) + seconds_of(factor_and_solve); });
    system.check(name, system.a);
    solver->take(system.changed);
    record.again.push_back(seconds_of(factor_and_solve));
    system.check(name, system.changed);
    return seconds;
  };
  contenders.push_back({name, turn});
}

template <class T>
std::vector<Cell> race_large(Case<T> system, const Settings& settings) {
  std::map<std::string, Record> records;
  std::vector<Contender> contenders;
  enter(contenders, "Treadle", system, records["Treadle"],
        [&] { return std::make_unique<OurFactors<T>>(system.options); });
  enter(contenders, "PARDISO", system, records["PARDISO"],
        [&] { return make_pardiso<T>(system.kind, settings.threads); });
  enter(contenders, "MUMPS", system, records["MUMPS"], [&] { return make_mumps<T>(system.kind); });
  const auto seconds = race(contenders, settings.rounds);
  const auto again = [&](const char* name) { return median(records[name].again); };
  const auto& [our_peak, their_peak] = std::tie(records["Treadle"].peak, records["PARDISO"].peak);
  std::vector<Cell> row{{"factorisation   ", system.name_of_kind()},
                        {"Treadle", seconds.at("Treadle")}};
  for (const char* const peer : {"PARDISO", "MUMPS"}) {
    row.push_back({peer, "absent"});
    if (!seconds.contains(peer)) continue;
    row.back().value = seconds.at(peer);
    row.push_back({fmt::format("over {}", peer), seconds.at(peer) / seconds.at("Treadle")});
  }
  row.push_back({"new values", again("Treadle")});
  if (seconds.contains("PARDISO")) row.push_back({"gain", again("PARDISO") / again("Treadle")});
  if (our_peak && their_peak)
    row.insert(row.end(), {{"MB", *our_peak / 1e6}, {"memory", *our_peak / *their_peak}});
  return row;
}

template <class T>
std::vector<Cell> race_small(Case<T> system, const Settings& settings, Child& scipy) {
  const auto copy = std::filesystem::temp_directory_path() /
                    fmt::format("treadle-bench-{}-{}.npz", getpid(), system.a.nonzeros());
  treadle::write_matrix(copy, system.a);
  const auto timed = [&](const auto& work) {
    return take_turn([&](std::int64_t calls) { return seconds_of(work, calls); });
  };
  const auto first = [&] {
    const double seconds = timed(
        [&] { treadle::Factorization<T>(system.a, system.options).solve(system.b, system.x); });
    system.check("Treadle", system.a);
    return seconds;
  };
  std::vector<Contender> contenders{{"first", first},
                                    {"splu", [&] { return scipy.ask(copy).front(); }}};
  const auto enter_refactor = [&](const char* name, const std::shared_ptr<DirectPeer<T>>& solver) {
    if (!solver) return;
    solver->take(system.a);
    solver->analyse();
    solver->factor();
    solver->take(system.changed);
    contenders.push_back({name, [&, name, solver] {
                            const double seconds = timed([&] { solver->factor(); });
                            solver->solve(system.b, system.x);
                            system.check(name, system.changed);
                            return seconds;
                          }});
  };
  enter_refactor("Treadle", std::make_unique<OurFactors<T>>(system.options));
  if constexpr (std::same_as<T, double>) {
    if (system.options.kind == FactorKind::lu) enter_refactor("KLU", make_klu());
  }
  const auto seconds = race(contenders, settings.rounds);
  remove(copy);
  std::vector<Cell> row{{"factorisation   ", system.name_of_kind()},
                        {"Treadle", 1e3 * seconds.at("first")},
                        {"splu", 1e3 * seconds.at("splu")},
                        {"speed-up", seconds.at("splu") / seconds.at("first")},
                        {"new values", 1e3 * seconds.at("Treadle")},
                        {"over KLU", ""}};
  if (seconds.contains("KLU")) row.back().value = seconds.at("KLU") / seconds.at("Treadle");
  return row;
}

template <class Race>
Table table_of(const Settings& settings, const Race& race_on) {
  return table_of_systems(settings, [&]<class T>(const Csr<T>& a, const std::vector<T>& b) {
    return race_on(Case<T>(a, b, settings.threads));
  });
}

}  // namespace

void factor(const Settings& settings) {
  fmt::print("Seconds to analyse, factor and solve; then to factor new values and solve\n");
  const Table table =
      table_of(settings, [&](auto system) { return race_large(std::move(system), settings); });
  table.conclude("over PARDISO", "First solve by factors, speed-up over PARDISO",
                 {.mean_at_least = 2, .each_at_least = 1.2});
  table.conclude("over MUMPS", "First solve by factors, speed-up over MUMPS");
  table.conclude("gain", "New values and a solve, speed-up over PARDISO", {.mean_at_least = 2});
  table.conclude("memory", "Factors, peak memory over PARDISO's", {.mean_at_most = 1});
}

void small_factors(const Settings& settings) {
  fmt::print("Milliseconds to analyse, factor and solve; then to factor new values\n");
  Child scipy({"python3", kScipySplu});
  const Table table = table_of(
      settings, [&](auto system) { return race_small(std::move(system), settings, scipy); });
  table.conclude("speed-up", "First solve by factors, speed-up over splu",
                 {.mean_at_least = 1.5, .each_at_least = 0.9});
  table.conclude("over KLU", "New values, speed-up over KLU's refactorisation");
}

void least_squares(const Settings& settings) {
  fmt::print(
      "Seconds for least squares by factors. PARDISO is given the normal equations, formed\n");
  Table table;
  for (const std::string& file : settings.files) {
    const Csr<double> a = treadle::read_matrix<double>(file);
    const std::vector<double> b = right_side_of(file, a);
    Case<double> normal = normal_case(a, b, settings.threads);
    std::vector<Contender> contenders{
        {"Treadle", [&] {
           const double seconds = seconds_of([&] {
             treadle::Solver<double>(a,
                                     {.method = treadle::Method::lu, .threads = settings.threads})
                 .solve(b, normal.x);
           });
           normal.check("Treadle", normal.a);
           return seconds;
         }}};
    Record record;
    enter(contenders, "PARDISO", normal, record,
          [&] { return make_pardiso<double>(normal.kind, settings.threads); });
    const auto seconds = race(contenders, settings.rounds);
    std::vector<Cell> row{{"Treadle", seconds.at("Treadle")}, {"PARDISO", "absent"}};
    if (seconds.contains("PARDISO")) {
      row.back().value = seconds.at("PARDISO");
      row.push_back({"speed-up", seconds.at("PARDISO") / seconds.at("Treadle")});
    }
    table.add(file, row);
  }
  table.conclude("speed-up", "Least squares by factors, speed-up over PARDISO",
                 {.each_at_least = 1.2});
}

}  // namespace bench
