// Running totals of a column in a file, which may be larger than memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <variant>

#include <treadle/io/files.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

struct FileScanOptions {
  ScanOperation operation = ScanOperation::sum;
  bool exclusive = false;  ///< leaves each value out of its own total
  /// A key for each value. The totals start again where it changes.
  std::filesystem::path keys = {};
  /// Where the totals go, whole or not at all. They are not written if this is empty.
  std::filesystem::path output = {};
  ReadOptions read = {};
};

struct FileScanResult {
  std::int64_t values = 0;
  std::int64_t segments = 0;                ///< 0 without keys
  std::variant<std::int64_t, double> last;  ///< the last total, if there are values
};

/// Reads text, .npy, .mtx or PETSc in batches; the path "-" is standard input. Integers are exact
/// in 64 bits, and a total that overflows is an Error that names the line.
FileScanResult scan_file(const std::filesystem::path& path, const FileScanOptions& options = {});

}  // namespace treadle
