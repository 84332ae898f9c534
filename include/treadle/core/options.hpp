#pragma once

namespace treadle {

/// For calls that have no other option.
struct ThreadOptions {
  int threads = 0;  ///< 0: as many as this process may use
};

}  // namespace treadle
