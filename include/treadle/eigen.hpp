// Treadle for programs that use Eigen. Link treadle::eigen.
#pragma once

#include <treadle/eigen/arrays.hpp>
#include <treadle/eigen/factorization.hpp>
#include <treadle/treadle.hpp>
