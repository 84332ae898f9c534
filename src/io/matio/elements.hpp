// Up to version 7, a MATLAB file is a row of data elements, each with a type and a length. matio
// trusts those lengths, and stops inflating before the checksum, so it can misread a damaged file.
#pragma once

#include <string>

namespace treadle::detail {

/// Throws an Error with the cause unless each element is whole. Version 7.3 is left to HDF5.
void check_elements(const std::string& path);

}  // namespace treadle::detail
