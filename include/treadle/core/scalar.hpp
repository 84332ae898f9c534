#pragma once

#include <complex>
#include <concepts>

namespace treadle {

/// The types that a matrix may hold.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double> ||
                 std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

}  // namespace treadle
