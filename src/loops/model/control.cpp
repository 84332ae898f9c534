// How the ReferenceFinder follows branches, loops and jumps within a statement.
#include <algorithm>
#include <array>
#include <iterator>

#include "loops/c/library.hpp"
#include "loops/model/loop_head.hpp"
#include "loops/model/references.hpp"

namespace treadle::loops {
namespace {

/// With more cases than this, what is known of the counters costs isl more than it is worth.
constexpr unsigned kMostCases = 8;

bool jumps_out(const Syntax& code) {
  return code.is_left_by("break") || code.is_left_by("continue") || code.is_left_by("return");
}

bool is_simple(const isl::set& set) {
  return set.n_basic_set() <= kMostCases;
}

/// Marks those of two branches that the other has too.
void pair_up(std::span<Reference> first, std::span<Reference> second) {
  for (Reference& a : first) {
    for (Reference& b : second) {
      if (a.doubts.size() == 1 && b.doubts.size() == 1 && a.where.is_equal(b.where) &&
          a.array == b.array && is_same_code(*a.site, *b.site))
        a.is_in_both_branches = b.is_in_both_branches = true;
    }
  }
}

}  // namespace

void ReferenceFinder::add_doubt() {
  flow_.doubts.push_back({++doubt_count_, static_cast<int>(loops_.size())});
}

/// The first child decides whether the others run.
void ReferenceFinder::visit_choice(const Syntax& code) {
  if (std::any_of(code.children.begin() + 1, code.children.end(),
                  [](const Syntax& arm) { return is_abort(arm.bare()); })) {
    // An assertion, which NDEBUG may take away.
    const Flow before = flow_;
    add_doubt();
    for (const Syntax& child : code.children) visit(child);
    flow_ = before;
    if (jumps_out(code)) add_doubt();
    return;
  }
  visit(code[0]);
  const Flow before = flow_;
  Outcomes outcomes = reader_.outcomes(code[0], before.where);
  if (!outcomes.is_exact && !(is_simple(outcomes.holds) && is_simple(outcomes.fails)))
    outcomes = {before.where, before.where};
  if (code.word == "||") std::swap(outcomes.holds, outcomes.fails);

  std::array<Flow, 2> arms{before, before};
  std::array<std::size_t, 3> ends{found_.size()};
  for (std::size_t k = 0; k < 2; ++k) {
    flow_ = before;
    flow_.where = k == 0 ? outcomes.holds : outcomes.fails;
    flow_.is_unconditional = false;
    if (!outcomes.is_exact) add_doubt();
    if (k + 1 < code.children.size()) visit(code[k + 1]);
    arms.at(k) = flow_;
    ends.at(k + 1) = found_.size();
  }
  if (!outcomes.is_exact && before.doubts.empty()) {
    const std::span<Reference> all = found_;
    pair_up(all.subspan(ends[0], ends[1] - ends[0]), all.subspan(ends[1]));
  }

  flow_ = before;
  std::ranges::set_intersection(arms[0].assigned, arms[1].assigned,
                                std::inserter(flow_.assigned, flow_.assigned.end()));
  if (!jumps_out(code)) return;
  for (std::size_t k = 0; k < 2; ++k) {
    if (arms.at(k).where.is_empty()) flow_.assigned = arms.at(1 - k).assigned;
  }
  const isl::set onward = arms[0].where.unite(arms[1].where).coalesce();
  if (is_simple(onward)) flow_.where = onward;
  flow_.is_unconditional = false;
  if (!is_simple(onward) || arms[0].doubts != before.doubts || arms[1].doubts != before.doubts)
    add_doubt();
}

void ReferenceFinder::visit_loop(const Syntax& code) {
  const bool tests_last = code.word == "a do loop";
  const isl::set where = flow_.where;
  const Override reached(reader_.is_reached, flow_.is_unconditional && flow_.doubts.empty());
  LoopHead head;
  bool is_affine = code.kind == Syntax::Kind::for_loop;
  try {
    if (is_affine) reader_.atomically([&] { head = read_loop_head(reader_, code, where); });
  } catch (const Refusal&) {
    is_affine = false;
  }
  if (!is_affine) head = estimate_loop_head(reader_, code, where);

  visit(code[0]);
  if (!tests_last) visit(code[1]);
  const Flow before = flow_;
  const bool may_stop = code[3].is_left_by("break") || code[3].is_left_by("return");
  if (is_affine) {
    weights_.enter(head.iterations, where, static_cast<int>(reader_.loops.size()));
  } else {
    weights_.enter(code, nest_.ctx());
  }
  if (may_stop || !before.doubts.empty()) weights_.note_uneven();
  {
    const Override outer_loops(reader_.loops);
    const Override own_loops(loops_);
    const Override own_jumps(assigned_at_jumps_);
    reader_.loops.push_back(head.counter ? &code : nullptr);
    loops_.push_back({&code, head.step < 0, is_affine});
    flow_.where = head.iterations;
    if (!is_affine || may_stop) add_doubt();
    const Flow inside = flow_;
    visit(code[3]);
    flow_ = inside;
    if (!code.is_countdown) visit(code[2]);
    if (tests_last) visit(code[1]);
  }
  weights_.leave();
  flow_ = before;
  if (code[3].is_left_by("return")) add_doubt();
}

void ReferenceFinder::visit_selection(const Syntax& code) {
  visit(code[0]);
  const Flow before = flow_;
  const auto enter_case = [&] {
    flow_ = before;
    flow_.is_unconditional = false;
    add_doubt();
  };
  enter_case();
  const std::span<const Syntax> items = code[1].kind == Syntax::Kind::block
                                            ? std::span(code[1].children)
                                            : std::span(code.children).subspan(1);
  for (const Syntax& item : items) {
    const Syntax* statement = &item;
    for (; statement->kind == Syntax::Kind::case_label; statement = &statement->children.back())
      enter_case();
    visit(*statement);
  }
  flow_ = before;
  if (jumps_out(code)) add_doubt();
}

void ReferenceFinder::visit_jump(const Syntax& code) {
  for (const Syntax& value : code.children) visit(value);
  assigned_at_jumps_.push_back(flow_.assigned);
  flow_.where = flow_.where.subtract(flow_.where);
}

}  // namespace treadle::loops
