#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <string>

#include <treadle/sparse/matrix.hpp>

#include "sections/sections.hpp"

namespace {

constexpr const char* kUsage = R"(usage: treadle_bench [-r ROUNDS] [-t THREADS] SECTION [FILE...]

  product     y = A x against MKL, PETSc, Eigen and a plain CSR loop, for large matrices
  cached      the same, for matrices that fit in cache
  setup       analysis, update and the size of Matrix
  variants    transposed, four vectors, float, and four threads a core
  cg          a Jacobi-CG iteration against PETSc's
  solve       set-up and solve with no options against PETSc's best; their peak memory
  update      Solver::update against a new set-up
  growth      the time and memory of a solve, from a file to one with ten times its rows
  iterations  of each named method and preconditioner against PETSc's or SciPy's
  reading     a .mtx file into CSR against SciPy (the python3 on PATH)
  memory      the peak of `treadle multiply`

These take no file:
  scan        sum scans of 512 MiB against their peers and a copy
  sizes       the same from 16 elements up
  segments    segmented sums against the plain loop
  sort        radix sort against std::stable_sort
  uses        linear recurrence, compaction and list ranking against plain loops
)";

int default_threads() {
  return treadle::Matrix<double>(treadle::Csr<double>()).threads();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const bench::Settings&)> sections{
      {"product", bench::product},
      {"cached", bench::cached},
      {"setup", bench::setup},
      {"variants", bench::variants},
      {"cg", bench::cg},
      {"solve", bench::solve},
      {"update", bench::update},
      {"growth", bench::growth},
      {"iterations", bench::iterations},
      {"reading", bench::reading},
      {"memory", bench::memory},
      {"scan", bench::scan},
      {"sizes", bench::sizes},
      {"segments", bench::segments},
      {"sort", bench::sort},
      {"uses", bench::uses}};

  bench::Settings settings{.threads = default_threads()};
  int option = 0;
  while ((option = getopt(argc, argv, "r:t:")) == 'r' || option == 't') {
    (option == 'r' ? settings.rounds : settings.threads) = std::atoi(optarg);
  }
  if (option != -1 || settings.rounds < 1 || settings.threads < 1 || optind == argc ||
      !sections.contains(argv[optind])) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  settings.files.assign(argv + optind + 1, argv + argc);

  std::signal(SIGPIPE, SIG_IGN);  // a peer that has died gets a message of its own
  std::printf("%d threads, %d rounds. ", settings.threads, settings.rounds);
  sections.at(argv[optind])(settings);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "treadle_bench: %s\n", error.what());
  return 1;
}
