// Files whose scalar type and kind are learned by reading them. Each is read once, so it may be a
// pipe.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <treadle/io/files.hpp>

namespace treadle {

/// Real or complex, in the precision R.
template <std::floating_point R>
using EitherCsr = std::variant<Csr<R>, Csr<std::complex<R>>>;
template <std::floating_point R>
using EitherVector = std::variant<std::vector<R>, std::vector<std::complex<R>>>;

/// Vectors of one length, one after another.
template <std::floating_point R>
struct DenseColumns {
  EitherVector<R> values;
  std::int64_t count = 1;

  std::int64_t length() const {
    return std::visit([](const auto& all) { return std::ssize(all); }, values) / count;
  }
  bool operator==(const DenseColumns&) const = default;
};

struct LoadOptions {
  ReadOptions read;
  bool finite_only = false;            ///< refuse NaN and infinity, naming line, row and column
  bool with_rhs = false;               ///< matrices: also read the file's own right-hand sides
  std::optional<std::int64_t> length;  ///< vectors: refuse any other length
  bool several_columns = false;        ///< vectors: take each column for one
};

template <std::floating_point R>
struct MatrixFile {
  EitherCsr<R> csr;
  std::string_view field;     ///< as declared: "real", "integer", "pattern" or "complex"
  std::string_view symmetry;  ///< "general", "symmetric", "skew-symmetric" or "hermitian"
  /// From a Harwell-Boeing, PETSc or MATLAB file, or NAME_b in a SuiteSparse archive. Each has a
  /// value for each row.
  std::optional<DenseColumns<R>> rhs;
};

/// A sparse matrix or a dense array, as the file has it.
template <std::floating_point R>
using AnyFile = std::variant<MatrixFile<R>, DenseColumns<R>>;

/// As read_matrix and read_vector, in double precision, and complex only if the file is.
MatrixFile<double> load_matrix(const std::filesystem::path& path, const LoadOptions& options = {});
DenseColumns<double> load_vectors(const std::filesystem::path& path,
                                  const LoadOptions& options = {});

/// Keeps a dense array dense. An integer that a double would round is an Error.
AnyFile<double> load_any(const std::filesystem::path& path, const LoadOptions& options = {});

/// Writes either kind in the format of the ending: a matrix with all its zeros as .npy or .txt, and
/// an array without them as .npz. Right-hand sides are left out.
void save_any(const std::filesystem::path& path, const AnyFile<double>& contents,
              const WriteOptions& options = {});

}  // namespace treadle
