#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "io/columns/cells.hpp"
#include "io/writing.hpp"
#include "scan/running_totals.hpp"

namespace treadle::detail {

/// Writes a column of numbers of any length, in batches. A file appears on `commit`, or not at all.
///
/// Where the format has a header and the shape is not known at the start, the numbers wait in a
/// nameless file until it is.
class ColumnWriter {
 public:
  ColumnWriter(const std::filesystem::path& path, std::optional<ColumnShape> shape,
               const Team& team);

  /// Once a batch is real, all later ones must be.
  void write(const Numbers& batch);
  void commit();

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  void open_spool();
  template <class T>
  void replay(std::int64_t count);
  [[noreturn]] void fail_to_spool() const;

  void write_header(ColumnShape shape);
  template <class T>
  void append(std::span<const T> values);

  Output output_;
  Team team_;
  OutputFile file_;
  NumberType type_ = NumberType::integer;
  std::filesystem::path spool_folder_;
  std::unique_ptr<std::FILE, Close> spool_;
  std::int64_t spooled_integers_ = 0;
  std::int64_t spooled_reals_ = 0;
};

}  // namespace treadle::detail
