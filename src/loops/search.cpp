#include "loops/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/model/surroundings.hpp"
#include "loops/modelling.hpp"

namespace treadle::loops {
namespace {

using Run = std::vector<const Syntax*>;

/// Longer runs gain little from one schedule, and cost much more.
constexpr std::size_t kLongestRun = 12;

class NestSearch {
 public:
  NestSearch(const IslContext& context, const TranslationUnit& unit, bool reassociate,
             Findings& findings)
      : context_(context), unit_(unit), reassociate_(reassociate), findings_(findings) {}

  void search(const Function& function) {
    function_ = &function;
    is_marked_ = false;
    for (const Span region : unit_.regions) {
      if (!function.body.span.contains(region)) continue;
      is_marked_ = true;
      search_region(function.body, region);
    }
    if (!is_marked_) search_inside(function.body);
  }

 private:
  void search_region(const Syntax& code, Span region) {
    Run items;
    for (const Syntax& child : code.children) {
      if (child.span.contains(region)) {
        if (!is_bound_by_pragma(child)) search_region(child, region);
        return;
      }
      if (region.contains(child.span)) {
        items.push_back(&child);
      } else if (region.overlaps(child.span)) {
        note({child.span.begin, "the region begins or ends inside this statement"});
        return;
      }
    }
    if (code.kind == Syntax::Kind::block) {
      divide(items);
    } else {
      for (const Syntax* item : items) divide({item});
    }
  }

  void search_inside(const Syntax& code) {
    search_region(code, code.span.end > code.span.begin ? Span{code.span.begin + 1, code.span.end}
                                                        : code.span);
  }

  /// Into runs that are as long as they can be.
  void divide(const Run& items) {
    // Hidden text such as `if (x)` may govern just the first statement of a run.
    const std::size_t longest = function_->hidden.may_redirect ? 1 : kLongestRun;
    Run run;
    std::optional<Nest> nest;
    const auto finish = [&] {
      if (nest && !nest->loops.empty() && !nest->statements.empty()) {
        next_number_ += static_cast<int>(nest->statements.size());
        findings_.nests.push_back(*nest);
      }
      nest.reset();
      run.clear();
    };
    for (const Syntax* item : items) {
      // Later code may need what is declared here, so it cannot move into a new block.
      const bool can_join =
          item->kind != Syntax::Kind::declarations && (is_marked_ || item->has_loop());
      run.push_back(item);
      if (can_join && run.size() > 1 && run.size() <= longest) {
        if (std::optional<Nest> longer = modeller().joined(run)) {
          nest = longer;
          continue;
        }
      }
      finish();
      if (item->kind == Syntax::Kind::declarations && item->has_loop())
        note({item->span.begin,
              "the loop lies in a lambda or an initial value; move it into a function"});
      if (!can_join) continue;
      try {
        nest = modeller().alone(*item);
        run = {item};
      } catch (const Refusal& refusal) {
        if (item->has_loop()) leave(*item, refusal);
      }
    }
    finish();
  }

  Modeller modeller() const {
    return {context_, unit_, *function_, reassociate_, is_marked_, next_number_};
  }

  void leave(const Syntax& item, const Refusal& refusal) {
    const bool goes_on =
        !is_marked_ && !item.is_in_macro && !item.hides_a_loop && may_search_inside(item, refusal);
    if (item.is_loop() || item.hides_a_loop || !goes_on) note(refusal);
    if (goes_on && item.is_loop() && item[3].is_range) {
      divide({&item[3][1]});
    } else if (goes_on) {
      search_inside(item);
    }
  }

  bool may_search_inside(const Syntax& item, const Refusal& refusal) const {
    const auto is_cause = [&](const Directive& d) { return d.span.begin == refusal.offset; };
    const auto governs = [](const Pragma* pragma) {
      return pragma->words.contains("omp") || pragma->binds_inner_loops();
    };
    return std::ranges::none_of(unit_.text->directives, is_cause) &&
           std::ranges::none_of(pragmas_of(unit_, item.span.begin), governs);
  }

  /// Notes the refusal if so.
  bool is_bound_by_pragma(const Syntax& outer) {
    const std::vector<const Pragma*> pragmas = pragmas_of(unit_, outer.span.begin);
    const auto binding = std::ranges::find_if(pragmas, &Pragma::binds_inner_loops);
    if (binding == pragmas.end()) return false;
    note({(*binding)->span.begin, "the region lies under a pragma that governs its loops"});
    return true;
  }

  void note(const Refusal& refusal) {
    if (std::ranges::count(findings_.refusals, refusal.offset, &Refusal::offset) == 0) {
      findings_.refusals.push_back(refusal);
    }
  }

  const IslContext& context_;
  const TranslationUnit& unit_;
  bool reassociate_;
  Findings& findings_;
  const Function* function_ = nullptr;
  bool is_marked_ = false;
  int next_number_ = 1;
};

}  // namespace

Findings find_nests(const IslContext& context, const TranslationUnit& unit, bool reassociate) {
  Findings findings;
  NestSearch search(context, unit, reassociate, findings);
  for (const Function& function : unit.functions) search.search(function);
  return findings;
}

}  // namespace treadle::loops
