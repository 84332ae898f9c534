// A matrix from a file, or from entries on any ranks, in the layout of your choice.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <mpi.h>

#include <treadle/dist/layout.hpp>
#include <treadle/io/load.hpp>
#include <treadle/model/machine.hpp>
#include <treadle/solve/solver.hpp>

namespace treadle::detail {
class IndexMap;
template <Scalar T>
struct HeldMatrix;
}  // namespace treadle::detail

namespace treadle::mpi {

/// What one rank has of a matrix that is in no layout yet.
struct MatrixShare {
  /// Real on every rank or complex on every rank, with the size of the whole matrix.
  std::variant<Triplets<double>, Triplets<std::complex<double>>> entries;
  std::optional<DenseColumns<double>> rhs;  ///< the file's own, on the first rank
};

/// As treadle::load_matrix. Each rank reads its own share of the bytes of an uncompressed Matrix
/// Market file of coordinates, if all can see it. Any other file is read by the first rank.
MatrixShare load_matrix(MPI_Comm ranks, const std::filesystem::path& path,
                        const LoadOptions& options = {});

/// Of the matrix that the first rank gives.
MatrixShare from_first_rank(MPI_Comm ranks, MatrixFile<double> matrix);

/// Which entries of a vector this rank holds, in its segment.
class Distribution {
 public:
  explicit Distribution(std::shared_ptr<const detail::IndexMap> map) : map_(std::move(map)) {}

  /// These two are not collective.
  std::int64_t size() const;
  /// Where element `i` of the segment lies in the whole vector.
  std::int64_t index(std::int64_t i) const;

  /// This rank's segments of the `count` vectors that the first rank gives, one after another.
  template <Scalar T>
  Buffer<T> scatter(std::span<const T> whole, std::int64_t count = 1) const;
  /// The reverse. The result is empty but on the first rank.
  template <Scalar T>
  Buffer<T> gather(std::span<const T> segments, std::int64_t count = 1) const;

 private:
  std::shared_ptr<const detail::IndexMap> map_;
};

/// But for `threads`, they are the same on every rank.
struct LayoutOptions {
  /// With none, the one that `predict_products` finds best. For that the first rank gathers the
  /// matrix.
  std::optional<Layout> layout = Layout::rows;
  /// With none, `neighbours`, or the best if the layout is left open too.
  std::optional<Exchange> exchange = std::nullopt;
  Machine machine = {};  ///< of the first rank, to predict for
  int threads = 0;       ///< 0: as many as this rank may use
};

/// A matrix in a layout, for a Matrix or a Solver to take over. They share a duplicate of the
/// communicator with it and its distributions, so these take one call at a time between them. After
/// a move it may only be assigned to or destroyed.
template <Scalar T>
class Csr {
 public:
  /// Each rank gives any of the entries, with indices into the whole matrix.
  Csr(MPI_Comm ranks, Triplets<T> entries, const LayoutOptions& options = {});
  Csr(Csr&&) noexcept;
  Csr& operator=(Csr&&) noexcept;
  ~Csr();

  /// These four are not collective.
  Layout layout() const;
  Exchange exchange() const;
  Distribution x() const;
  Distribution y() const;  ///< and b

  std::vector<std::int64_t> nonzeros_by_rank() const;

  /// As the functions of these names in one process, for this rank's segment of y.
  std::vector<T> row_sums() const;
  bool rows_sum_to_zero() const;

  /// For a solver's hints: a point for each unknown in this rank's segment of x, from those of the
  /// whole mesh, which the first rank gives. Each has the dimensions of those.
  std::vector<double> scatter_points(const Coordinates& whole) const;

 private:
  template <Scalar>
  friend class Matrix;
  template <Scalar>
  friend class Solver;
  std::unique_ptr<detail::HeldMatrix<T>> held_;
};

}  // namespace treadle::mpi
