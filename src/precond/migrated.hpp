#pragma once

#include <functional>
#include <optional>

#include "dist/migration.hpp"
#include "precond/precond.hpp"

namespace treadle::detail {

/// What `make` gives for the matrix as a migration leaves it, if there is one. Vectors then go
/// there and back at each application. Collective.
template <Scalar T>
AnyPrecond<T> make_migrated(const std::optional<Migration>& migration, const PrecondMatrix<T>& a,
                            const Team& team,
                            const std::function<AnyPrecond<T>(const PrecondMatrix<T>&)>& make);

}  // namespace treadle::detail
