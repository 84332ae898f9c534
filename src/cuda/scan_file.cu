#include <treadle/cuda/scan_file.hpp>

#include <treadle/cuda/scan.cuh>

#include "io/scan_file.hpp"

namespace treadle::cuda {
namespace {

template <class T, class Op>
void scan_on_device(std::vector<T>& values, std::span<const std::uint8_t> heads, Op op) {
  const DeviceArray<T> array(values);
  const DeviceArray<std::uint8_t> flags(heads);
  inclusive_scan_by_flag(Stream{}, flags.span(), array.span(), array.span(), op);
  array.copy_to(Stream{}, values.data());
}

void scan_batch(ScanOperation operation, detail::Numbers& batch,
                std::span<const std::uint8_t> heads) {
  detail::with_operation(operation, batch,
                         [&](auto& values, auto op) { scan_on_device(values, heads, op); });
}

}  // namespace

FileScanResult scan_file(const std::filesystem::path& path, const FileScanOptions& options) {
  return detail::scan_file_with(scan_batch, path, options);
}

}  // namespace treadle::cuda
