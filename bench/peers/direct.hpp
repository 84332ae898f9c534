// The direct solvers that Treadle's factorisations are compared with.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <treadle/sparse/csr.hpp>

namespace bench {

/// What a peer is told.
struct MatrixKind {
  bool is_symmetric = false;  ///< and not conjugated
  bool is_definite = false;
  bool is_saddle_point = false;
};

/// A matrix in 32-bit compressed rows; with `upper`, that triangle and the whole diagonal.
template <class T>
struct PeerRows {
  PeerRows(const treadle::Csr<T>& a, bool upper) : size(static_cast<int>(a.rows())) {
    for (int i = 0; i < size; ++i) {
      if (upper) {
        columns.push_back(i);
        values.emplace_back();
      }
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
        if (upper && a.columns()[k] == i) values.back() = a.values()[k];
        if (upper && a.columns()[k] <= i) continue;
        columns.push_back(a.columns()[k]);
        values.push_back(a.values()[k]);
      }
      offsets.push_back(static_cast<int>(values.size()));
    }
  }

  int size;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<T> values;
};

/// It gets each matrix in its own form, outside the time. Failures throw.
template <class T>
class DirectPeer {
 public:
  virtual ~DirectPeer() = default;

  /// Later ones have the pattern of the first.
  virtual void take(const treadle::Csr<T>& a) = 0;
  virtual void analyse() = 0;
  virtual void factor() = 0;
  virtual void solve(std::span<const T> b, std::span<T> x) = 0;
};

// Each is null if the peer is absent.

template <class T>
std::unique_ptr<DirectPeer<T>> make_pardiso(const MatrixKind& kind, int threads);

template <class T>
std::unique_ptr<DirectPeer<T>> make_mumps(const MatrixKind& kind);

/// Later calls of its `factor` keep the pivots.
std::unique_ptr<DirectPeer<double>> make_klu();

}  // namespace bench
