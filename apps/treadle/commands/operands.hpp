// Reads what a command works on, with progress and warnings shown.
#pragma once

#include <complex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/io/load.hpp>

#include "arguments.hpp"
#include "output/console.hpp"
#include "output/results.hpp"

namespace treadle::cli {

using Complex = std::complex<double>;
/// Nothing where the option was not given.
using Vectors = std::optional<DenseColumns<double>>;

/// Shows progress on `bar`, and warnings above it.
ReadOptions read_options(const Arguments& arguments, ProgressBar& bar);

/// The MATRIX argument: a model problem, or a file. A system to solve must be finite.
MatrixFile<double> matrix_operand(const Arguments& arguments);
/// Its two halves: nothing unless it names a model problem, and how a file is read.
std::optional<MatrixFile<double>> model_operand(const Arguments& arguments);
LoadOptions matrix_options(const Arguments& arguments, ProgressBar& bar);

/// For convert, where a dense array stays one.
AnyFile<double> any_operand(const Arguments& arguments);

/// `shape` has the length, and whether there may be several columns.
Vectors vector_operand(const std::string& path, const LoadOptions& shape,
                       const Arguments& arguments);

/// Returns `work()`, and adds a name to its Error, since the library cannot know where a matrix
/// came from.
template <class Work>
auto with_name_in_errors(const std::string& name, const Work& work) try {
  return work();
} catch (const Error& error) {
  throw Error(name + ": " + error.what());
}

MatrixSize size_of(const MatrixFile<double>& matrix);

inline bool is_complex(const MatrixFile<double>& matrix) {
  return std::holds_alternative<Csr<Complex>>(matrix.csr);
}

inline bool is_complex(const Vectors& vectors) {
  return vectors && std::holds_alternative<std::vector<Complex>>(vectors->values);
}

/// T must be complex if the matrix is.
template <Scalar T>
Csr<T> to_csr(EitherCsr<double> a, int threads) {
  if (auto* const same = std::get_if<Csr<T>>(&a)) return std::move(*same);
  const Csr<double>& real = std::get<Csr<double>>(a);
  const Buffer<T> values(real.values(), {threads});
  return Csr<T>({real.rows(), real.cols(), real.offsets(), real.columns(), values}, {threads});
}

/// A copy on the huge pages that the kernels read fastest. T must be complex if the values are.
template <Scalar T>
Buffer<T> to_buffer(EitherVector<double> values, int threads) {
  if (auto* const same = std::get_if<std::vector<T>>(&values))
    return Buffer<T>(std::span(*same), {threads});
  return Buffer<T>(std::span(std::get<std::vector<double>>(values)), {threads});
}

}  // namespace treadle::cli
