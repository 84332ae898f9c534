#include "harness/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <utility>

#include <treadle/io/files.hpp>
#include <treadle/io/load.hpp>
#include <treadle/sparse/model_problems.hpp>
#include <treadle/sparse/operations.hpp>

#include "sparse/csr/rows.hpp"

namespace bench {
namespace {

treadle::Csr<double> matrix_named(const std::string& name) {
  for (const int dimensions : {2, 3}) {
    const std::string model = fmt::format("poisson{}d:", dimensions);
    if (!name.starts_with(model)) continue;
    return treadle::poisson(dimensions, std::stoi(name.substr(model.size())));
  }
  return treadle::read_matrix<double>(name);
}

}  // namespace

Problem::Problem(std::string path)
    : file(std::move(path)),
      csr(matrix_named(file)),
      offsets(csr.offsets().begin(), csr.offsets().end()) {
  if (csr.nonzeros() == 0 || !std::in_range<int>(csr.nonzeros())) {
    throw std::runtime_error(file + ": the peers need between 1 and 2^31 - 1 entries");
  }
}

Problem::Traits Problem::traits() const {
  const auto a = treadle::detail::rows_of(csr);
  Traits found;
  for (int i = 0; i < a.rows; ++i) {
    const double diagonal = value_at(a, i, i);
    found.full_diagonal &= diagonal != 0;
    found.positive_diagonal &= diagonal > 0;
    for (int k = offsets[i]; found.symmetric && k < offsets[i + 1]; ++k) {
      const double mirror = value_at(a, a.columns[k], i);
      found.symmetric = std::abs(a.values[k] - mirror) <= 1e-12 * std::abs(mirror);
    }
  }
  return found;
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

std::vector<double> Problem::random_rhs() const {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<double> b(csr.rows());
  for (double& value : b) value = normal(random);
  return b;
}

std::vector<double> Problem::row_sums() const {
  return treadle::row_sums(csr, {.threads = 1});
}

double Problem::residual(std::span<const double> b, std::span<const double> x) const {
  double r_squared = 0;
  double b_squared = 0;
  for (std::int64_t i = 0; i < csr.rows(); ++i) {
    double r = b[i];
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) r -= csr.values()[k] * x[csr.columns()[k]];
    r_squared += r * r;
    b_squared += b[i] * b[i];
  }
  return std::sqrt(r_squared / b_squared);
}

std::vector<double> Problem::own_rhs() const {
  const auto values =
      treadle::read_vector<double>(std::filesystem::path(file).replace_extension(".rhs.npy"));
  return {values.begin(), values.end()};
}

std::vector<double> Problem::points() const {
  const auto path = std::filesystem::path(file).replace_extension(".points.npy");
  if (!exists(path)) return {};
  const auto columns = treadle::load_vectors(path, {.several_columns = true});
  const auto& by_axis = std::get<std::vector<double>>(columns.values);
  std::vector<double> by_node(by_axis.size());
  for (std::size_t k = 0; k < by_node.size(); ++k)
    by_node[k] = by_axis[k % 3 * columns.length() + k / 3];
  return by_node;
}

void Problem::check_solution(std::span<const double> b, std::span<const double> x,
                             double rtol) const {
  if (const double left = residual(b, x); !(left <= rtol)) {
    throw std::runtime_error(fmt::format("{}: called solved at a residual of {}", file, left));
  }
}

}  // namespace bench
