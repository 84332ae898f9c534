#pragma once

#include <cstdint>
#include <string_view>

#include <treadle/core/enumerations.hpp>
#include <treadle/core/options.hpp>

namespace treadle {

/// The default is the fastest. The others are there to be compared with it.
enum class ScanAlgorithm : std::uint8_t {
  single_pass,     ///< cache-sized blocks: each element is read once and written once
  two_level,       ///< one part a thread, and one more: about two reads an element
  hillis_steele,   ///< n log n operations at depth log n; needs a copy of the array
  work_efficient,  ///< 2 n operations at depth 2 log n
};

struct ScanOptions {
  int threads = 0;  ///< 0: as many as this process may use
  ScanAlgorithm algorithm = ScanAlgorithm::single_pass;
};

/// For a scan whose operation is chosen at run time.
enum class ScanOperation : std::uint8_t { sum, product, min, max };

/// The enumerator as the command line spells it.
std::string_view name(ScanAlgorithm algorithm);
std::string_view name(ScanOperation operation);

}  // namespace treadle
