// How the Slicer writes `assert` and `abort`. One that may keep the original from a fault fails the
// inspection, so that the original loops run and end the program in their own way.
#include <algorithm>

#include "loops/inspect/slicer.hpp"

namespace treadle::loops {

Lines Slicer::aborted(const Syntax& call) {
  if (!heeded_.contains(&call)) return {};
  draft_.pending_aborts.push_back({&call});
  if (!kept_jumps_.contains(&call)) return {};
  ++draft_.risks;
  return written({"tl_passes = 0;", "goto tl_aborted;"});
}

/// `assert(column[k] < n)` has read `column[k]` itself. Without it, that read suits vector lanes.
void Slicer::take_risk(const Syntax* load) {
  ++draft_.risks;
  for (const auto& [call, test] : draft_.pending_aborts) {
    if (!load || !test || !has_read(*test, *load)) kept_jumps_.insert(call);
  }
}

/// Whether `place` has certainly been read once `code` has its value.
bool Slicer::has_read(const Syntax& code, const Syntax& place) const {
  using enum Syntax::Kind;
  if (code.kind == size || code.is(unary, "&") || code.callee) return false;
  if (is_same_code(code, place)) return true;
  if (const Syntax* value = definitions_.value_of(code)) return has_read(*value, place);
  if (code.is_choice()) return has_read(code[0], place);
  return std::ranges::any_of(code.children,
                             [&](const Syntax& part) { return has_read(part, place); });
}

}  // namespace treadle::loops
