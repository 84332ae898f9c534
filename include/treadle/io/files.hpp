// Matrices and vectors in files. docs/files.md lists the formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <treadle/core/enumerations.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/scalar.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

/// The operating system failed to read or write a file, as on a full disk.
class FileError : public Error {
 public:
  FileError(const std::string& message, std::filesystem::path path, int code)
      : Error(message), path_(std::move(path)), code_(code, std::generic_category()) {}

  const std::filesystem::path& path() const { return path_; }
  /// Its value is that of `errno`.
  std::error_code code() const { return code_; }

 private:
  std::filesystem::path path_;
  std::error_code code_;
};

/// Told how much of a file is done, out of a `total` that is 0 where it is unknown, as for a pipe.
/// It runs on the calling thread, and may throw to stop the work.
using FileProgress = std::function<void(std::int64_t done, std::int64_t total)>;

/// The type of the values in a PETSc file, which does not record it.
enum class PetscValues : std::uint8_t { automatic, float32, float64, complex64, complex128 };

/// What a PETSc matrix means that has nothing below its diagonal blocks. MATSBAIJ saves a symmetric
/// or Hermitian one like that, and does not say so; a `general` one is read as it stands.
enum class PetscSymmetry : std::uint8_t { automatic, general, symmetric, hermitian };

/// What the lines of a table in plain text are: the rows of a `dense` matrix, `coordinates` (row,
/// column, value), or the edges of a graph (node, node, weight).
enum class TableKind : std::uint8_t {
  automatic,
  dense,
  coordinates,
  directed_edges,
  undirected_edges
};

/// Whether a table of coordinates is a whole (`general`) matrix, or one triangle of it.
enum class TableSymmetry : std::uint8_t { automatic, general, symmetric, skew, hermitian };

/// The index of the first row and column, in a table or a Matrix Market file.
enum class IndexBase : std::uint8_t { automatic, zero, one };

/// The enumerator as the command line spells it.
std::string_view name(PetscValues values);
std::string_view name(PetscSymmetry symmetry);
std::string_view name(TableKind kind);
std::string_view name(TableSymmetry symmetry);
std::string_view name(IndexBase base);

struct ReadOptions {
  int threads = 0;  ///< 0: as many as this process may use
  FileProgress progress = nullptr;
  /// Told, on the calling thread, where a file breaks its format in a harmless way.
  std::function<void(std::string_view message)> warn = nullptr;
  /// By default it is found from the file, which is refused if that leaves doubt.
  PetscValues petsc_values = PetscValues::automatic;
  /// By default a matrix that leaves doubt is refused.
  PetscSymmetry petsc_symmetry = PetscSymmetry::automatic;
  /// By default a table is dense, and is refused as a matrix if it could be anything else.
  TableKind table = TableKind::automatic;
  /// By default coordinates on one side of the diagonal only are refused.
  TableSymmetry table_symmetry = TableSymmetry::automatic;
  /// By default Matrix Market counts from 1, and a table is refused unless it has an index 0.
  IndexBase index_base = IndexBase::automatic;
  /// The path of the program `treadle-mat`, without which MATLAB files are refused.
  std::filesystem::path matlab_reader;
  /// Of a MATLAB file, such as "K" or "Problem.A". By default a file that leaves doubt is refused.
  std::string matlab_variable;
};

struct WriteOptions {
  int threads = 0;  ///< 0: as many as this process may use
  int digits = 0;   ///< significant digits in text; 0: the fewest that read back bit for bit
  FileProgress progress = nullptr;
};

/// Reads Matrix Market, Harwell-Boeing, PETSc, .npz, .npy or text files, told apart by content,
/// also compressed or in a SuiteSparse archive. Both triangles of a symmetric matrix are filled in.
/// Complex values for a real T, or values beyond the range of T, are an Error.
template <Scalar T>
Csr<T> read_matrix(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads one column or one row from any of those.
template <Scalar T>
std::vector<T> read_vector(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes a .mtx, .npz, .petsc or .csv file, which appears whole or not at all.
template <Scalar T>
void write_matrix(const std::filesystem::path& path, const Csr<T>& matrix,
                  const WriteOptions& options = {});

/// Writes a .mtx, .npy, .petsc, .txt or .csv file, which appears whole or not at all.
template <Scalar T>
void write_vector(const std::filesystem::path& path, std::span<const T> values,
                  const WriteOptions& options = {});

template <std::ranges::contiguous_range Range, Scalar T = std::ranges::range_value_t<Range>>
void write_vector(const std::filesystem::path& path, const Range& values,
                  const WriteOptions& options = {}) {
  write_vector<T>(path, std::span<const T>(values), options);
}

/// The same for `count` vectors that lie one after another. Each becomes a column.
template <Scalar T>
void write_vectors(const std::filesystem::path& path, std::span<const T> values, std::int64_t count,
                   const WriteOptions& options = {});

/// Writes these bytes under any name, whole or not at all.
void write_text(const std::filesystem::path& path, std::string_view text);

/// What is to be written, which decides the endings that a name may have.
enum class OutputKind : std::uint8_t { text, vectors, any };
std::string_view name(OutputKind kind);

struct OutputTarget {
  std::filesystem::path file;  ///< once links are followed; it need not exist
  bool is_stream = false;      ///< a device, pipe or descriptor, which is written and not replaced
};

/// Throws now the Error that write_text, write_vectors or save_any would throw after long work, for
/// an unknown ending or a place that cannot be written. Changes nothing.
OutputTarget check_writable(const std::filesystem::path& path, OutputKind kind = OutputKind::text);

}  // namespace treadle
