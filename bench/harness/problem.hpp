#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <treadle/sparse/csr.hpp>

namespace bench {

/// A matrix as every contender receives it.
struct Problem {
  explicit Problem(std::string path);

  /// The size of its CSR arrays with 32-bit indices, as SciPy and the peers hold them.
  double csr_bytes() const;

  /// The thread counts that a peer may choose from: `threads`, and one for a small matrix.
  std::vector<int> thread_choices(int threads) const;

  /// The bounds of `parts` ranges of rows with about as many entries each.
  std::vector<int> split_rows(int parts) const;

  std::string file;
  treadle::Csr<double> csr;
  std::vector<int> offsets;  ///< those of `csr`, in 32 bits
};

}  // namespace bench
