// From a file's bytes to those that a format's reader should see.
#pragma once

#include "io/bytes/archive.hpp"
#include "io/bytes/stream.hpp"

namespace treadle::detail {

/// Refuses by name the formats that people may well bring and that have no reader.
void refuse_unsupported(Stream& in);

Archive::Member first_member(Archive& archive, const Stream& in);

}  // namespace treadle::detail
