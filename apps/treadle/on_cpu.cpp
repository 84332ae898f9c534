#include <memory>

#include <treadle/sparse/matrix.hpp>

#include "device.hpp"

namespace treadle::cli {

Device linked_device() {
  return Device::cpu;
}

std::optional<std::string> open_device() {
  return std::nullopt;
}

template <Scalar T>
PreparedProduct prepare_product(Csr<T>&& a, std::span<const T> x, std::span<T> y,
                                const Arguments& arguments) {
  // Whoever repeats a product wants the speed of many, however few are timed.
  const MatrixOptions options{.threads = arguments.threads,
                              .expected_products = arguments.repeat == 1 ? 1 : 0};
  const auto matrix = std::make_shared<const Matrix<T>>(std::move(a), options);
  return {matrix->format(), matrix->threads(), [=] { matrix->multiply(x, y); }};
}

template <Scalar T>
SolveFunction<T> prepare_solve(const Csr<T>& a, const SolverOptions& options,
                               const SolverHints<T>& hints) {
  return std::bind_front(&Solver<T>::solve, std::make_shared<const Solver<T>>(a, options, hints));
}

FileScanResult scan_on_device(const std::string& path, const FileScanOptions& options) {
  return scan_file(path, options);
}

TREADLE_INSTANTIATE_DEVICE(double)
TREADLE_INSTANTIATE_DEVICE(std::complex<double>)

}  // namespace treadle::cli
