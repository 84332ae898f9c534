// Each section prints a table with a row a file, and then its conclusions.
#pragma once

#include <string>
#include <vector>

namespace bench {

struct Settings {
  std::vector<std::string> files;
  int threads = 0;
  int rounds = 5;
};

void product(const Settings& settings);
void cached(const Settings& settings);
void setup(const Settings& settings);
void variants(const Settings& settings);
void cg(const Settings& settings);
void solve(const Settings& settings);
void update(const Settings& settings);
void growth(const Settings& settings);
void iterations(const Settings& settings);
void reading(const Settings& settings);
void memory(const Settings& settings);

// These make their own data.
void scan(const Settings& settings);
void sizes(const Settings& settings);
void segments(const Settings& settings);
void sort(const Settings& settings);
void uses(const Settings& settings);

}  // namespace bench
