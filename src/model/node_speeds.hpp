#pragma once

#include <treadle/model/machine.hpp>

namespace treadle::detail {

/// All but the network. The speeds are on exactly 1 to `cores` threads, and those of counts between
/// powers of two are interpolated.
Machine measure_node(int cores);

}  // namespace treadle::detail
