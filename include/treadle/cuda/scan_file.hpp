#pragma once

#include <treadle/io/scan_file.hpp>

namespace treadle::cuda {

/// As treadle::scan_file, with each batch sent to the current device and back.
FileScanResult scan_file(const std::filesystem::path& path, const FileScanOptions& options = {});

}  // namespace treadle::cuda
