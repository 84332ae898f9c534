// Reading for callers that learn the scalar type from the file. Each file is read once, so it may
// be a pipe.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <treadle/io/files.hpp>

namespace treadle::detail {

using AnyCsr = std::variant<Csr<double>, Csr<std::complex<double>>>;
using AnyVector = std::variant<std::vector<double>, std::vector<std::complex<double>>>;

struct LoadOptions {
  ReadOptions read;
  bool finite_only = false;            ///< refuse NaN and infinity, naming line, row and column
  bool with_rhs = false;               ///< matrices: also read the file's own right-hand side
  std::optional<std::int64_t> length;  ///< vectors: refuse any other length
};

struct LoadedMatrix {
  AnyCsr csr;
  std::string_view field;     ///< as declared: "real", "integer", "pattern" or "complex"
  std::string_view symmetry;  ///< "general", "symmetric", "skew-symmetric" or "hermitian"
  /// The first column of NAME_b.mtx in a SuiteSparse archive. It has one value for each row.
  std::optional<AnyVector> rhs;
};

LoadedMatrix load_matrix(const std::filesystem::path& path, const LoadOptions& options = {});

AnyVector load_vector(const std::filesystem::path& path, const LoadOptions& options = {});

/// Throws now what write_vector would throw after long work: an unknown ending, or a place that
/// cannot be written. Changes nothing.
void check_vector_output(const std::filesystem::path& path);

}  // namespace treadle::detail
