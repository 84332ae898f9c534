#pragma once

#include "direct/cholesky/supernodal.hpp"

namespace treadle::detail {

/// Supernodal forward and back substitution, with the contract of `Factor::solve`.
template <Scalar T>
void substitute(const SupernodalFactor<T>& l, const T* b, T* x, std::int64_t vectors,
                const Team& team);

}  // namespace treadle::detail
