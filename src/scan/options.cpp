#include <treadle/scan/options.hpp>

#include "core/named.hpp"

namespace treadle {

std::string_view name(ScanAlgorithm algorithm) {
  return detail::name_among("scan algorithm", algorithm,
                            {"single-pass", "two-level", "hillis-steele", "work-efficient"});
}

std::string_view name(ScanOperation operation) {
  return detail::name_among("scan operation", operation, {"sum", "product", "min", "max"});
}

}  // namespace treadle
