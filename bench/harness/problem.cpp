#include "harness/problem.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <treadle/io/files.hpp>

namespace bench {

Problem::Problem(std::string path)
    : file(std::move(path)),
      csr(treadle::read_matrix<double>(file)),
      offsets(csr.offsets().begin(), csr.offsets().end()) {
  if (csr.nonzeros() == 0 || !std::in_range<int>(csr.nonzeros())) {
    throw std::runtime_error(file + ": the peers need between 1 and 2^31 - 1 entries");
  }
}

double Problem::csr_bytes() const {
  return static_cast<double>(csr.values().size_bytes() + csr.columns().size_bytes() +
                             offsets.size() * sizeof(int));
}

std::vector<int> Problem::thread_choices(int threads) const {
  constexpr double kThreadsSurelyPay = 32e6;  // bytes
  if (threads == 1 || csr_bytes() > kThreadsSurelyPay) return {threads};
  return {1, threads};
}

std::vector<int> Problem::split_rows(int parts) const {
  std::vector<int> bounds(parts + 1, static_cast<int>(csr.rows()));
  for (int part = 0; part < parts; ++part) {
    const auto first = std::ranges::lower_bound(offsets, csr.nonzeros() * part / parts);
    bounds[part] = static_cast<int>(first - offsets.begin());
  }
  return bounds;
}

}  // namespace bench
