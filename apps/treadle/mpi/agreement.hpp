#pragma once

#include <optional>

#include "arguments.hpp"

namespace treadle::cli {

/// Collective. Throws unless all ranks were given one job: the same arguments, and under their
/// names the same files or none. No arguments stand for a call for help.
void check_same_job(const std::optional<Arguments>& arguments);

}  // namespace treadle::cli
