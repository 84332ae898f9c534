// The block that takes the place of a nest.
#pragma once

#include "loops/emit/guard.hpp"
#include "loops/emit/printer.hpp"

namespace treadle::loops {

class Replacement {
 public:
  /// `schedule` must be settled. Both must outlive this.
  Replacement(const Nest& nest, const Node& schedule);

  /// To stand where the first byte of the nest does. A `probe` runs just before the new loops.
  std::string text(Variant variant, const Lines& probe = {}) const;
  const Guard& guard() const { return guard_; }
  bool has_fallback() const { return !guard_.checks.empty() || !guard_.inspections.empty(); }
  /// A body with conditions in it gets none, which only the printed loops show.
  bool has_scan() const;

 private:
  Lines guarded(const std::vector<std::string>& checks, const Lines& lines) const;
  Lines mention_unused() const;

  const Nest& nest_;
  Guard guard_;
  isl::ast_node ast_;
  Lines epilogue_;
  std::string size_test_;
};

}  // namespace treadle::loops
