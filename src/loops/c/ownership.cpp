#include "loops/c/ownership.hpp"

namespace treadle::loops {
namespace {

/// For the span of each child, those of other children that may overlap it, as macros make them.
std::map<Span, std::vector<Span>> overlaps_among(const std::vector<Syntax>& children) {
  std::map<Span, std::vector<Span>> found;
  for (const Syntax& child : children) {
    const auto [entry, is_new] = found.try_emplace(child.span);
    if (!is_new) entry->second = {child.span};
  }
  for (auto a = found.begin(); a != found.end(); ++a) {
    for (auto b = std::next(a); b != found.end() && b->first.begin < a->first.end; ++b) {
      a->second.push_back(b->first);
      b->second.push_back(a->first);
    }
  }
  return found;
}

/// `foreign` holds the spans of other code that reach into the text of `node`.
void mark_owners(Syntax& node, const std::vector<Span>& foreign, bool is_all_of_parent) {
  node.owns_span = foreign.empty() && !is_all_of_parent;
  const bool only_wraps = &node.bare() != &node || node.kind == Syntax::Kind::declarations;
  const std::map<Span, std::vector<Span>> overlaps = overlaps_among(node.children);
  for (Syntax& child : node.children) {
    std::vector<Span> others = overlaps.at(child.span);
    others.insert(others.end(), foreign.begin(), foreign.end());
    if (node.kind == Syntax::Kind::block && !node.is_range) {
      others.push_back({node.span.begin, node.span.begin + 1});
      others.push_back({node.span.end - 1, node.span.end});
    }
    std::erase_if(others, [&](Span other) { return !other.overlaps(child.span); });
    mark_owners(child, others, child.span == node.span && (!only_wraps || !node.owns_span));
  }
}

}  // namespace

void mark_owners_of_text(Syntax& body) {
  mark_owners(body, {}, false);
}

}  // namespace treadle::loops
