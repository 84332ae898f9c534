// Uncompressed members of a zip file, which threads read straight into place. libarchive would
// copy them once more and compute their CRC on one thread.
#pragma once

#include <cstdint>
#include <string>

#include <treadle/core/team.hpp>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

/// Where libarchive has found a member's bytes.
struct StoredMember {
  std::string path;
  std::int64_t begin;
  std::int64_t size;
};

/// Reads the member from the seekable `file`, and verifies its CRC. The result is empty if that CRC
/// is not beside the member's bytes, in which case libarchive has to read them.
Stream::Source stored_source(const Stream& file, const StoredMember& member, const Team& team);

}  // namespace treadle::detail
