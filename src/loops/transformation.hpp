#pragma once

#include <memory>
#include <string>
#include <vector>

#include "loops/emit/replacement.hpp"
#include "loops/schedule/script.hpp"

namespace treadle::loops {

/// A nest with a schedule that has been judged legal, and its code.
class Transformation {
 public:
  enum class Effort : std::uint8_t { full, threads_only };

  /// With the planner's schedule, or with threads for the loops as they stand.
  Transformation(const Nest& nest, bool reassociate, Effort effort);
  /// With the user's. Sets the flag of each step that names loops of this nest.
  Transformation(Nest nest, bool reassociate, const std::vector<Step>& steps,
                 std::vector<bool>& was_applied);
  Transformation(const Transformation&) = delete;
  Transformation& operator=(const Transformation&) = delete;

  const Nest& nest() const { return nest_; }
  /// Null if the nest is best left as it is.
  const Replacement* replacement() const { return replacement_.get(); }
  std::string summary() const;
  bool has_threads() const;
  /// Why there was no better schedule.
  void note_setback(std::string reason) { setback_ = std::move(reason); }

 private:
  Nest nest_;
  Node schedule_;
  std::unique_ptr<Replacement> replacement_;
  std::string obstacle_;  // to any change
  std::string setback_;
  std::string hint_;
};

}  // namespace treadle::loops
