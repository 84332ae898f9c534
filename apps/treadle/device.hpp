// Where the commands compute. `treadle` links on_cpu.cpp, and `treadle-cuda` links on_cuda.cpp.
#pragma once

#include <functional>
#include <span>
#include <string>

#include <treadle/io/scan_file.hpp>
#include <treadle/solve/solver.hpp>

#include "arguments.hpp"

namespace treadle::cli {

/// The one that this program was linked for.
Device linked_device();

/// Returns the name of the GPU, or nothing for the processor. Throws Error if the GPU is absent.
std::optional<std::string> open_device();

struct PreparedProduct {
  std::string format;
  int threads;
  std::function<void()> run;            ///< returns when the product is over
  std::function<void()> fetch = [] {};  ///< brings its result into y
};

/// Borrows x and y.
template <Scalar T>
PreparedProduct prepare_product(Csr<T>&& a, std::span<const T> x, std::span<T> y,
                                const Arguments& arguments);

/// As Solver::solve.
template <Scalar T>
using SolveFunction =
    std::function<Report(std::span<const T> b, std::span<T> x, const SolveOptions&)>;

template <Scalar T>
SolveFunction<T> prepare_solve(const Csr<T>& a, const SolverOptions& options,
                               const SolverHints<T>& hints);

FileScanResult scan_on_device(const std::string& path, const FileScanOptions& options);

}  // namespace treadle::cli

/// For the source that defines them.
#define TREADLE_INSTANTIATE_DEVICE(T)                                                  \
  template PreparedProduct prepare_product(Csr<T>&&, std::span<const T>, std::span<T>, \
                                           const Arguments&);                          \
  template SolveFunction<T> prepare_solve(const Csr<T>&, const SolverOptions&,         \
                                          const SolverHints<T>&);
