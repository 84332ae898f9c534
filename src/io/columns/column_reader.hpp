#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "io/columns/cells.hpp"
#include "io/columns/column_file.hpp"
#include "io/columns/gaps.hpp"
#include "scan/running_totals.hpp"

namespace treadle::detail {

/// A column of numbers of any length, in batches that are the same at any thread count.
class ColumnReader {
 public:
  ColumnReader(const std::filesystem::path& path, const ReadOptions& options);

  std::optional<ColumnShape> shape() const { return cells_->shape(); }

  const Gaps& gaps() const { return gaps_; }

  /// The next batch, or nothing at the end. Batches are integers until one holds another number.
  std::optional<Numbers> next();

  /// Blames a value of this batch, or for -1 the last of the one before.
  [[noreturn]] void fail(std::int64_t index, std::string_view cause) const;

 private:
  ColumnFile file_;
  std::unique_ptr<Cells> cells_;
  std::vector<Cell> waiting_;  // starts with this batch
  std::int64_t batch_size_ = 0;
  std::int64_t place_before_ = 0;
  Gaps gaps_;
  bool ended_ = false;
  bool is_real_ = false;
  std::optional<bool> starts_real_;
};

}  // namespace treadle::detail
