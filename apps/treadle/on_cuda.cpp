#include <memory>

#include <treadle/core/error.hpp>
#include <treadle/cuda.hpp>

#include "device.hpp"

namespace treadle::cli {
namespace {

using cuda::DeviceArray;

constexpr auto kStream = nullptr;  // the default one
constexpr const char* kOnlyReal =
    "a GPU takes only real numbers; leave out --device for complex ones";

struct ProductOnDevice {
  cuda::Matrix<double> a;
  DeviceArray<double> x;
  DeviceArray<double> y;
};

}  // namespace

Device linked_device() {
  return Device::cuda;
}

std::optional<std::string> open_device() {
  return cuda::device_name();
}

template <Scalar T>
PreparedProduct prepare_product(Csr<T>&& a, std::span<const T> x, std::span<T> y,
                                const Arguments& arguments) {
  if constexpr (cuda::DeviceScalar<T>) {
    const auto held = std::make_shared<ProductOnDevice>(ProductOnDevice{
        cuda::Matrix<T>(a, {arguments.threads}), DeviceArray<T>(x), DeviceArray<T>(a.rows())});
    const auto run = [held] {
      held->a.multiply(kStream, held->x.span(), held->y.span());
      cuda::wait_for(kStream);
    };
    run();  // the first one also loads the kernel
    return {held->a.format(), 1, run, [held, y] { held->y.copy_to(kStream, y.data()); }};
  } else {
    throw Error(kOnlyReal);
  }
}

template <Scalar T>
SolveFunction<T> prepare_solve(const Csr<T>& a, const SolverOptions& options,
                               const SolverHints<T>& hints) {
  if constexpr (cuda::DeviceScalar<T>) {
    const auto solver = std::make_shared<cuda::Solver<T>>(a, options, hints);
    return [solver](std::span<const T> b, std::span<T> x, const SolveOptions& how) {
      const DeviceArray<T> sent_b(b);
      const auto sent_x = how.x_is_guess ? DeviceArray<T>(x) : DeviceArray<T>(std::ssize(x));
      Report report = solver->solve(kStream, sent_b.span(), sent_x.span(), how);
      sent_x.copy_to(kStream, x.data());
      return report;
    };
  } else {
    throw Error(kOnlyReal);
  }
}

FileScanResult scan_on_device(const std::string& path, const FileScanOptions& options) {
  return cuda::scan_file(path, options);
}

TREADLE_INSTANTIATE_DEVICE(double)
TREADLE_INSTANTIATE_DEVICE(std::complex<double>)

}  // namespace treadle::cli
