// Each command adds to the summary. Bad input throws Error before any output file is touched.
#pragma once

#include <cstdint>

#include <treadle/io/load.hpp>
#include <treadle/model/machine.hpp>

#include "arguments.hpp"
#include "output/summary.hpp"

namespace treadle::cli {

enum class Status : std::uint8_t { done = 0, not_solved = 1, bad_input = 2 };

Status info(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary);
Status multiply(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary);
Status solve(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary);
Status plan(const MatrixFile<double>& matrix, const Arguments& arguments, Summary& summary);
Status plan_solve(const MatrixFile<double>& matrix, const Machine& machine,
                  const Arguments& arguments, Summary& summary);
Status plan_by_formulas(const Arguments& arguments, Summary& summary);
Status convert(const Arguments& arguments, Summary& summary);
Status scan(const Arguments& arguments, Summary& summary);

}  // namespace treadle::cli
