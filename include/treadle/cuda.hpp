// Products and solves on a GPU, for any C++ compiler. Link treadle::cuda. The scans are in
// <treadle/cuda/scan.cuh>, which needs nvcc.
//
// Every span lies in device memory, and work is queued on the stream that a call is given. No
// driver, no device and too little device memory throw Error: nothing falls back to the processor.
#pragma once

#include <treadle/cuda/device.hpp>
#include <treadle/cuda/matrix.hpp>
#include <treadle/cuda/scan_file.hpp>
#include <treadle/cuda/solver.hpp>
