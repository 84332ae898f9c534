// Each section prints a table with a row a file, and then its conclusions.
#pragma once

#include "harness/launch.hpp"

namespace bench {

void product(const Settings& settings);
void assembled(const Settings& settings);
void complex_product(const Settings& settings);
void cached(const Settings& settings);
void setup(const Settings& settings);
void variants(const Settings& settings);
void block(const Settings& settings);
void cg(const Settings& settings);
void solve(const Settings& settings);
void automatic(const Settings& settings);
void small_automatic(const Settings& settings);
void multigrid(const Settings& settings);
void multigrid_growth(const Settings& settings);
void update(const Settings& settings);
void growth(const Settings& settings);
void iterations(const Settings& settings);
void reading(const Settings& settings);
void loading(const Settings& settings);
void memory(const Settings& settings);
void ranks(const Settings& settings);
void cg_on_ranks(const Settings& settings);
void ranks_solve(const Settings& settings);
void factor(const Settings& settings);
void small_factors(const Settings& settings);
void least_squares(const Settings& settings);
void product_scaling(const Settings& settings);
void solve_scaling(const Settings& settings);
void cholesky_scaling(const Settings& settings);

// These make their own data.
void scan(const Settings& settings);
void sizes(const Settings& settings);
void sizes_on_avx2(const Settings& settings);
void segments(const Settings& settings);
void sort(const Settings& settings);
void uses(const Settings& settings);
void across(const Settings& settings);
void scan_scaling(const Settings& settings);

// These are in a program of their own.
void cholesky(const Settings& settings);
void refactor(const Settings& settings);
void dense(const Settings& settings);

}  // namespace bench
