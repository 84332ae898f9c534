// Operands in and results out, with progress and warnings shown.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "console.hpp"
#include "io/load.hpp"
#include "output_checks.hpp"
#include "summary.hpp"

namespace treadle::cli {

using Complex = std::complex<double>;

/// Shows progress on `bar`, and warnings above it.
ReadOptions read_options(const Arguments& arguments, ProgressBar& bar);

/// The MATRIX argument: a model problem, or a file. A system to solve must be finite.
detail::LoadedMatrix matrix_operand(const Arguments& arguments);

/// For convert, where a dense array stays one.
detail::AnyFile<double> any_operand(const Arguments& arguments);

/// Nothing if `path` is empty.
std::optional<detail::AnyVector> vector_operand(const std::string& path, std::int64_t length,
                                                const Arguments& arguments);

/// The same, with any number of columns.
std::optional<detail::AnyColumns> columns_operand(const std::string& path, std::int64_t length,
                                                  const Arguments& arguments);

/// Whether `path` names a pipe or a device. An empty one does not.
bool is_stream(const std::string& path);

/// Writes to the -o file, if there is one. The columns lie one after another.
template <Scalar T>
void write_result(std::span<const T> values, std::int64_t columns, const Arguments& arguments);

void write_converted(const detail::AnyFile<double>& contents, const Arguments& arguments);

/// The file appears whole or not at all.
void write_text(std::string_view text, const std::string& path);

/// Writes to the --plot file, and says so.
void write_plot(std::string_view svg, const Arguments& arguments, Summary& summary);

/// As text or JSON, on standard output unless a result goes there.
void print(const Summary& summary, const Arguments& arguments);

inline bool is_complex(const detail::AnyCsr& a) {
  return std::holds_alternative<Csr<Complex>>(a);
}

inline bool is_complex(const std::optional<detail::AnyVector>& vector) {
  return vector && std::holds_alternative<std::vector<Complex>>(*vector);
}

inline bool is_complex(const std::optional<detail::AnyColumns>& columns) {
  return columns && std::holds_alternative<std::vector<Complex>>(columns->values);
}

/// The matrix as a Csr<T>. T must be complex if the matrix is.
template <Scalar T>
Csr<T> promoted(detail::AnyCsr a, int threads);

/// The vector as T, on the huge pages that the kernels read fastest. T must be complex if it is.
template <Scalar T>
detail::Buffer<T> promoted(detail::AnyVector vector, int threads);

}  // namespace treadle::cli
