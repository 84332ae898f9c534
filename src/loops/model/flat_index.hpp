// Recovers a[i][j] from a[i * n + j].
#pragma once

#include <span>

#include "loops/model/reference.hpp"

namespace treadle::loops {

/// Gives each reference to `array` one affine subscript a dimension. A flat array gets its row
/// lengths, and `reader` the assumption that no subscript leaves its row. Where
/// there are no such rows, a subscript with a product becomes unknown.
void make_subscripts_affine(Array& array, std::span<Reference* const> references,
                            AffineReader& reader);

}  // namespace treadle::loops
