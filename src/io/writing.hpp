#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <treadle/core/team.hpp>
#include <treadle/io/files.hpp>

#include "io/bytes/output_file.hpp"

namespace treadle::detail {

/// A file's contents, in a form that threads can produce side by side.
struct Contents {
  std::string header;
  std::int64_t items = 0;
  /// The bytes of the items from `begin` up to `end`.
  std::function<std::string(std::int64_t begin, std::int64_t end)> encode;
};

enum class Compression : std::uint8_t { none, gzip };

/// Writes a few blocks a thread at a time, so the file is never held whole.
void write_contents(const Contents& contents, const Destination& destination,
                    Compression compression, const Team& team, const FileProgress& progress);

}  // namespace treadle::detail
