// Finds out from a path's ending which writer it needs.
#include <fmt/core.h>

#include <treadle/core/error.hpp>
#include <treadle/io/load.hpp>

#include "core/named.hpp"
#include "io/dense.hpp"
#include "io/formats/column.hpp"
#include "io/formats/coordinates.hpp"
#include "io/formats/market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"
#include "io/formats/petsc.hpp"

namespace treadle {
namespace detail {
namespace {

Output without_gzipped_zip(Output output) {
  if (output.ending != ".npz" || output.compression == Compression::none) return output;
  throw Error(output.destination.name + ": SciPy cannot load a .npz.gz file; leave out the .gz");
}

Output matrix_output(const std::filesystem::path& path) {
  return without_gzipped_zip(
      {path,
       {".mtx", ".npz", ".petsc", ".csv"},
       "a matrix is written as .npz, or as .mtx, .petsc or .csv with or without .gz"});
}

Output any_output(const std::filesystem::path& path) {
  return without_gzipped_zip({path,
                              {".mtx", ".npz", ".npy", ".petsc", ".txt", ".csv"},
                              "use .npz, or .mtx, .npy, .petsc, .txt or .csv with or without .gz"});
}

int digits_of(const WriteOptions& options) {
  if (options.digits < 0) {
    throw Error(fmt::format("digits must be positive, or 0 for all, not {}", options.digits));
  }
  return options.digits;
}

template <Scalar T>
void save_sparse(const Output& output, const Csr<T>& a, const WriteOptions& options) {
  const Team team(options.threads);
  const int digits = digits_of(options);
  if (output.ending == ".npz") {
    write_npz(rows_of(a), output.destination, team, options.progress);
  } else if (output.ending == ".csv") {
    if (a.rows() == 0 || a.cols() == 0) {
      throw Error(
          fmt::format("{}: coordinates cannot give the size {} x {}; write .mtx, .npz or .petsc",
                      output.destination.name, a.rows(), a.cols()));
    }
    write_contents(as_coordinates(rows_of(a), digits), output, team, options.progress);
  } else {
    write_contents(
        output.ending == ".mtx" ? as_market(rows_of(a), digits, team) : as_petsc(rows_of(a)),
        output, team, options.progress);
  }
}

template <Scalar T>
Contents columns_as(std::string_view ending, std::span<const T> values, std::int64_t count,
                    int digits) {
  if (ending == ".npy") return as_npy(values, count);
  if (ending == ".petsc") return as_petsc(values);
  if (ending == ".mtx") return as_market(values, count, digits);
  return as_text(values, count, digits, ending == ".csv" ? ',' : ' ');
}

template <Scalar T>
void save_dense(const Output& output, std::span<const T> values, std::int64_t count,
                const WriteOptions& options) {
  if (count < 1 || std::ssize(values) % count != 0) {
    throw Error(fmt::format("{}: {} values do not make {} columns", output.destination.name,
                            values.size(), count));
  }
  const Team team(options.threads);
  if (output.ending == ".npz" || (output.ending == ".petsc" && count > 1)) {
    save_sparse(output, without_zeros(values, count, team), options);
  } else {
    write_contents(columns_as(output.ending, values, count, digits_of(options)), output, team,
                   options.progress);
  }
}

template <Scalar T>
void save_matrix(const Output& output, const Csr<T>& a, const WriteOptions& options) {
  if (output.ending != ".npy" && output.ending != ".txt") return save_sparse(output, a, options);
  const auto refuse = [&](std::string_view cause) {
    throw Error(fmt::format("{}: a {} x {} matrix {}; write .mtx, .npz or .petsc",
                            output.destination.name, a.rows(), a.cols(), cause));
  };
  if (a.cols() == 0) refuse("has no column to write");
  if (objection_to_memory(static_cast<double>(a.rows() * a.cols()) * sizeof(T))) {
    refuse("does not fit in memory with all its zeros");
  }
  save_dense<T>(output, by_columns(a), a.cols(), options);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void write_matrix(const std::filesystem::path& path, const Csr<T>& matrix,
                  const WriteOptions& options) {
  detail::save_sparse(detail::matrix_output(path), matrix, options);
}

template <Scalar T>
void write_vector(const std::filesystem::path& path, std::span<const T> values,
                  const WriteOptions& options) {
  write_vectors(path, values, 1, options);
}

template <Scalar T>
void write_vectors(const std::filesystem::path& path, std::span<const T> values, std::int64_t count,
                   const WriteOptions& options) {
  detail::save_dense(detail::vector_output(path), values, count, options);
}

void save_any(const std::filesystem::path& path, const AnyFile<double>& contents,
              const WriteOptions& options) {
  const detail::Output output = detail::any_output(path);
  if (const auto* const array = std::get_if<DenseColumns<double>>(&contents)) {
    std::visit(
        [&](const auto& all) { detail::save_dense(output, std::span(all), array->count, options); },
        array->values);
  } else {
    std::visit([&](const auto& a) { detail::save_matrix(output, a, options); },
               std::get<MatrixFile<double>>(contents).csr);
  }
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  detail::OutputFile file{detail::Destination(path)};
  file.write(text);
  file.commit();
}

std::string_view name(OutputKind kind) {
  return detail::name_among("kind of output", kind, {"text", "vectors", "any"});
}

OutputTarget check_writable(const std::filesystem::path& path, OutputKind kind) {
  if (kind == OutputKind::vectors) detail::vector_output(path);
  if (kind == OutputKind::any) detail::any_output(path);
  const detail::Destination destination(path);
  return {destination.target, destination.is_stream};
}

TREADLE_INSTANTIATE_FUNCTION(write_matrix);
TREADLE_INSTANTIATE_FUNCTION(write_vector);
TREADLE_INSTANTIATE_FUNCTION(write_vectors);

}  // namespace treadle
