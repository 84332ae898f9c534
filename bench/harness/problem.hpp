#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <treadle/sparse/csr.hpp>

namespace bench {

/// The true relative residual at which a system counts as solved.
inline constexpr double kSolvedAt = 1e-8;

/// A matrix as every contender receives it.
struct Problem {
  /// What decides which solvers a peer is given.
  struct Traits {
    bool symmetric = true;  ///< up to rounding
    bool full_diagonal = true;
    bool positive_diagonal = true;
  };

  /// From a file, or poisson2d:N or poisson3d:N.
  explicit Problem(std::string path);

  /// Of a square matrix.
  Traits traits() const;

  /// The size of its CSR arrays with 32-bit indices, as SciPy and the peers hold them.
  double csr_bytes() const;

  /// The thread counts that a peer may choose from: `threads`, and one for a small matrix.
  std::vector<int> thread_choices(int threads) const;

  /// The bounds of `parts` ranges of rows with about as many entries each.
  std::vector<int> split_rows(int parts) const;

  /// Normally distributed, and the same at every call.
  std::vector<double> random_rhs() const;

  /// From NAME.rhs.npy beside NAME.npz.
  std::vector<double> own_rhs() const;
  /// From NAME.points.npy, if there is one: three coordinates for each node in turn.
  std::vector<double> points() const;

  /// A times ones.
  std::vector<double> row_sums() const;

  /// |b - A x| / |b|, by a plain serial loop.
  double residual(std::span<const double> b, std::span<const double> x) const;

  /// Throws unless that residual is at most `rtol`.
  void check_solution(std::span<const double> b, std::span<const double> x,
                      double rtol = kSolvedAt) const;

  std::string file;
  treadle::Csr<double> csr;
  std::vector<int> offsets;  ///< those of `csr`, in 32 bits
};

}  // namespace bench
