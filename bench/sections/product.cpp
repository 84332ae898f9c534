// y = A x, against the fastest peer on each matrix.
#include <fmt/format.h>

#include <limits>

#include <treadle/io/files.hpp>

#include "harness/table.hpp"
#include "peers/peers.hpp"
#include "peers/petsc.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

/// Rows get the share of the memory bandwidth where `streams` are given to measure it.
Table compare(const Settings& settings, double units_a_second,
              const std::vector<Contender>& streams) {
  Table table;
  Petsc petsc;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    Operands operands(problem.csr);
    const treadle::Matrix<double> a(problem.csr, {.threads = settings.threads});

    std::vector contenders{operands.contender("Treadle", a)};
    for (const auto& more : {mkl_products(problem, operands, settings.threads),
                             petsc.products(problem, settings.threads),
                             eigen_products(problem, operands, settings.threads),
                             plain_products(problem, operands, settings.threads), streams}) {
      contenders.insert(contenders.end(), more.begin(), more.end());
    }
    const auto seconds = race(contenders, settings.rounds);

    const double ours = seconds.at("Treadle");
    double fastest = std::numeric_limits<double>::infinity();
    std::vector<Cell> row{{"Treadle", ours * units_a_second}};
    for (const char* peer : {"MKL", "PETSc", "Eigen", "CSR"}) {
      if (seconds.contains(peer)) {
        fastest = std::min(fastest, seconds.at(peer));
        row.push_back({peer, seconds.at(peer) * units_a_second});
      } else {
        row.push_back({peer, "absent"});
      }
    }
    row.push_back({"speed-up", fastest / ours});
    if (!streams.empty()) {
      const auto bytes = a.bytes() + operands.x().size_bytes() + operands.y().size_bytes();
      row.push_back({"memory GB/s", 1e-9 / seconds.at("memory")});
      row.push_back({"share %", 100 * static_cast<double>(bytes) * seconds.at("memory") / ours});
    }
    row.push_back({"format", a.format()});
    table.add(file, row);
  }
  return table;
}

}  // namespace

void product(const Settings& settings) {
  fmt::print("Milliseconds a product; share of the memory bandwidth that Treadle uses\n");
  const Table table = compare(settings, 1e3, memory_streams(settings.threads));
  table.conclude("speed-up", "product, speed-up over the fastest peer",
                 {.mean_at_least = 2, .each_at_least = 1.25});
  table.conclude("share %", "product, percent of the memory bandwidth");
}

void assembled(const Settings& settings) {
  fmt::print("Milliseconds a product\n");
  compare(settings, 1e3, {})
      .conclude("speed-up", "product, speed-up over the fastest peer",
                {.mean_at_least = 2.1, .each_at_least = 1.3});
}

void complex_product(const Settings& settings) {
  fmt::print("Milliseconds a complex product\n");
  Table table;
  for (const std::string& file : settings.files) {
    const auto csr = treadle::read_matrix<Complex>(file);
    Operands<Complex> operands(csr);
    const treadle::Matrix<Complex> a(csr, {.threads = settings.threads});
    std::vector contenders = mkl_products(csr, operands, settings.threads);
    contenders.push_back(operands.contender("Treadle", a));
    const auto seconds = race(contenders, settings.rounds);
    std::vector<Cell> row{{"Treadle", 1e3 * seconds.at("Treadle")}, {"MKL", "absent"}};
    if (seconds.contains("MKL")) {
      row.back().value = 1e3 * seconds.at("MKL");
      row.push_back({"speed-up", seconds.at("MKL") / seconds.at("Treadle")});
    }
    row.push_back({"format", a.format()});
    table.add(file, row);
  }
  table.conclude("speed-up", "complex product, speed-up over MKL", {.each_at_least = 1.5});
}

void cached(const Settings& settings) {
  fmt::print("Microseconds a product; each peer on the better of one thread and all\n");
  compare(settings, 1e6, {})
      .conclude("speed-up", "product, speed-up over the fastest peer",
                {.mean_at_least = 1.3, .each_at_least = 0.9});
}

}  // namespace bench
