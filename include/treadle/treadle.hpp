// The whole public interface. Names in treadle::detail are not part of it.
#pragma once

#include <treadle/core/error.hpp>
#include <treadle/core/monoid.hpp>
#include <treadle/io/files.hpp>
#include <treadle/scan/scan.hpp>
#include <treadle/solve/solver.hpp>
#include <treadle/sparse/csr.hpp>
#include <treadle/sparse/matrix.hpp>
