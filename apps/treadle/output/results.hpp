// What the library found, in words and fields. One process and ranks say it alike.
#pragma once

#include <string>
#include <vector>

#include <treadle/model/machine.hpp>
#include <treadle/solve/report.hpp>

#include "arguments.hpp"
#include "output/summary.hpp"

namespace treadle::cli {

struct MatrixSize {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t nonzeros;
};

void add_size(const MatrixSize& a, const Arguments& arguments, Summary& summary);

struct TimedProducts {
  std::string format;
  int threads;
  double setup_seconds;
  std::vector<double> seconds;  ///< of each product
};

void add_products(TimedProducts timed, const Arguments& arguments, Summary& summary);

struct SolveTimes {
  double setup = 0;
  double solve = 0;
};

/// "cg with amg: converged after 12 iterations", "lu: skipped, out-of-memory"
std::string step_text(const Choice& choice);
/// "converged after 12 iterations", "not solved: too-slow after 90 iterations"
std::string result_text(const Report& report);

void add_report(const Report& report, const SolveTimes& times, Summary& summary);

/// Writes the -o file, if there is one, and prints what it holds.
void report_calibration(const Machine& measured, const Arguments& arguments);

}  // namespace treadle::cli
