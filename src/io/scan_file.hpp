#pragma once

#include <treadle/io/scan_file.hpp>

#include "scan/running_totals.hpp"

namespace treadle::detail {

/// As scan_file, with each batch scanned by `scan_batch` unless that is null.
FileScanResult scan_file_with(const BatchScan& scan_batch, const std::filesystem::path& path,
                              const FileScanOptions& options);

}  // namespace treadle::detail
