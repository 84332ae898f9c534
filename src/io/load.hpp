// Reading for callers that learn the scalar type from the file. Each file is read once, so it may
// be a pipe.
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

namespace treadle::detail {

/// Real or complex, in the precision R.
template <std::floating_point R>
using EitherCsr = std::variant<Csr<R>, Csr<std::complex<R>>>;
template <std::floating_point R>
using EitherVector = std::variant<std::vector<R>, std::vector<std::complex<R>>>;

struct LoadOptions {
  ReadOptions read;
  bool finite_only = false;            ///< refuse NaN and infinity, naming line, row and column
  bool with_rhs = false;               ///< matrices: also read the file's own right-hand side
  std::optional<std::int64_t> length;  ///< vectors: refuse any other length
};

template <std::floating_point R>
struct MatrixFile {
  EitherCsr<R> csr;
  std::string_view field;     ///< as declared: "real", "integer", "pattern" or "complex"
  std::string_view symmetry;  ///< "general", "symmetric", "skew-symmetric" or "hermitian"
  /// The first column of NAME_b.mtx in a SuiteSparse archive. It has one value for each row.
  std::optional<EitherVector<R>> rhs;
};

using AnyCsr = EitherCsr<double>;
using AnyVector = EitherVector<double>;
using LoadedMatrix = MatrixFile<double>;

LoadedMatrix load_matrix(const std::filesystem::path& path, const LoadOptions& options = {});

AnyVector load_vector(const std::filesystem::path& path, const LoadOptions& options = {});

/// Throws now what write_vector would throw after long work: an unknown ending, or a place that
/// cannot be written. Changes nothing.
void check_vector_output(const std::filesystem::path& path);

}  // namespace treadle::detail
