// A system as the sections that compare with direct solvers take it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include <treadle/direct/factorization.hpp>
#include <treadle/io/files.hpp>
#include <treadle/io/load.hpp>
#include <treadle/sparse/operations.hpp>

#include "direct/checks.hpp"
#include "direct/methods/normal_equations.hpp"
#include "harness/launch.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "peers/direct.hpp"

namespace bench {

using treadle::Csr;
using treadle::FactorKind;

inline constexpr double kMostError = 1e-10;
/// A peer that perturbs pivots may fall short of that backward error, and its time still counts.
inline constexpr double kMostPeerError = 1e-8;

/// NAME.rhs.npy if that lies beside NAME.npz, and otherwise A times ones.
template <class T>
std::vector<T> right_side_of(const std::string& file, const Csr<T>& a) {
  const auto path = std::filesystem::path(file).replace_extension(".rhs.npy");
  if (!exists(path)) return treadle::row_sums(a);
  const auto values = treadle::read_vector<T>(path);
  return {values.begin(), values.end()};
}

/// A square system, the same with new values, and what each solver is told of it.
template <class T>
struct Case {
  Case(Csr<T> matrix, std::vector<T> right_side, int threads)
      : a(std::move(matrix)),
        changed(a),
        b(std::move(right_side)),
        x(b.size()),
        options{.threads = threads} {
    using treadle::detail::Symmetry;
    std::mt19937 random(1);
    std::vector<double> scales(a.rows());
    for (double& scale : scales) scale = std::uniform_real_distribution(0.8, 1.25)(random);
    const auto rows = treadle::detail::rows_of(a);
    for (int i = 0; i < a.rows(); ++i) {
      kind.is_saddle_point |= std::real(value_at(rows, i, i)) <= 0;
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
        changed.values()[k] *= scales[i] * scales[a.columns()[k]];
    }
    const Symmetry symmetry = checked_symmetry(rows, Symmetry::none, "", treadle::detail::Team());
    const treadle::Factorization<T> trial(a, options);
    options.kind = trial.kind();
    is_single = trial.cost().is_single_precision;
    kind.is_symmetric =
        symmetry == (std::same_as<T, double> ? Symmetry::hermitian : Symmetry::symmetric);
    kind.is_definite = options.kind == FactorKind::cholesky;
    kind.is_saddle_point &= kind.is_symmetric && std::same_as<T, double>;
  }

  /// |b - A x| over |A| |x| + |b|, in the maximum norm. It clears x for the next solver.
  double take_error(const Csr<T>& matrix) {
    double residual = 0;
    double size = 0;
    for (int i = 0; i < matrix.rows(); ++i) {
      T rest = b[i];
      double terms = std::abs(rest);
      for (auto k = matrix.offsets()[i]; k < matrix.offsets()[i + 1]; ++k) {
        rest -= matrix.values()[k] * x[matrix.columns()[k]];
        terms += std::abs(matrix.values()[k] * x[matrix.columns()[k]]);
      }
      residual = std::max(residual, std::min(HUGE_VAL, std::abs(rest)));
      size = std::max(size, terms);
    }
    std::ranges::fill(x, T{});
    return residual == 0 ? 0 : std::min(HUGE_VAL, residual / size);
  }

  void check(const std::string& who, const Csr<T>& matrix) {
    const double error = take_error(matrix);
    if (error > (who == "Treadle" ? kMostError : kMostPeerError))
      throw std::runtime_error(fmt::format("{} has a backward error of {:.0e}", who, error));
  }

  std::string name_of_kind() const {
    return std::array{"", "cholesky", "ldlt", "lu"}[static_cast<int>(options.kind)] +
           std::string(is_single ? ", single" : "");
  }

  Csr<T> a;
  Csr<T> changed;
  std::vector<T> b;
  std::vector<T> x;
  treadle::FactorizationOptions options;
  MatrixKind kind;
  bool is_single = false;
};

/// The normal equations of a tall system.
inline Case<double> normal_case(const Csr<double>& a, std::span<const double> b, int threads) {
  using namespace treadle::detail;
  std::vector<double> gradient(a.cols());
  treadle::Matrix<double>(a).multiply(b, gradient, {.operation = treadle::Operation::transpose});
  return {normal_matrix<double>(rows_of(a), std::vector<double>(a.cols(), 1), {}, Team()), gradient,
          threads};
}

/// The seconds of PARDISO's three phases; for a small system, the median of many.
template <class T>
double pardiso_seconds(Case<T>& system, int threads, bool is_small) {
  const auto batch = [&](std::int64_t calls) {
    double seconds = 0;
    for (; calls > 0; --calls) {
      const auto solver = make_pardiso<T>(system.kind, threads);
      solver->take(system.a);
      seconds += seconds_of([&] {
        solver->analyse();
        solver->factor();
        solver->solve(system.b, system.x);
      });
    }
    return seconds;
  };
  return is_small ? take_turn(batch) : batch(1);
}

/// Has a row for each file, which is `race_on(a, b)`.
template <class Race>
Table table_of_systems(const Settings& settings, const Race& race_on) {
  Table table;
  for (const std::string& file : settings.files) {
    std::visit([&](const auto& a) { table.add(file, race_on(a, right_side_of(file, a))); },
               treadle::load_matrix(file).csr);
  }
  return table;
}

}  // namespace bench
