#include "loops/transformation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "loops/emit/copies.hpp"
#include "loops/model/accumulators.hpp"
#include "loops/plan/planner.hpp"
#include "loops/plan/threads.hpp"
#include "loops/schedule/obstacles.hpp"
#include "loops/schedule/settle.hpp"
#include "loops/schedule/steps.hpp"

namespace treadle::loops {
namespace {

std::string role_of(const Loop& loop) {
  if (!loop.is_threaded) return loop.is_vector ? "vector" : "";
  if (loop.freedom.scan != kNone) return "parallel scan over";
  return loop.freedom.reduces() ? "parallel reduction over" : "parallel";
}

std::set<int> statements_on_threads(const Node& schedule) {
  std::set<int> statements;
  schedule.for_each_loop([&](const Node& node) {
    if (!node.loop.is_threaded) return;
    for (const auto& [s, ignored] : node.instances()) statements.insert(s);
  });
  return statements;
}

/// Names the first floating-point update that only its order keeps off threads, if there is one.
std::string hint_to_reassociate(Problem problem, const Node& schedule) {
  const std::vector<Statement>& statements = problem.nest.statements;
  const std::set<int> threaded = statements_on_threads(schedule);
  std::vector<int> serial;
  for (int s = 0; s < std::ssize(statements); ++s) {
    if (!std::ranges::all_of(statements[s].updates, &Update::is_exact) && !threaded.contains(s))
      serial.push_back(s);
  }
  if (problem.reassociate || serial.empty()) return {};
  problem.reassociate = true;
  Node lax = source_schedule(problem.nest);
  assign_threads(problem, lax);
  const std::set<int> freed = statements_on_threads(lax);
  const auto first = std::ranges::find_first_of(serial, freed);
  if (first == serial.end()) return {};
  return fmt::format("; --reassociate would let {} run in parallel", statements[*first].name);
}

}  // namespace

Transformation::Transformation(const Nest& nest, bool reassociate, Effort effort)
    : nest_(effort == Effort::full && !nest.is_irregular() ? with_accumulators_in_place(nest)
                                                           : nest) {
  const Problem problem(nest_, reassociate);
  // Strides that are not known tell nothing of a better order than the user's.
  const bool keeps_order =
      effort == Effort::threads_only || (nest_.is_irregular() && serial_loops(problem).empty());
  schedule_ = keeps_order ? source_schedule(nest_) : plan_schedule(problem);
  assign_threads(problem, schedule_);
  if (const auto broken = settle(problem, schedule_)) {
    throw Refusal{nest.span.begin, "no legal schedule was found: " + example_of(nest_, *broken)};
  }
  hint_ = hint_to_reassociate(problem, schedule_);
  bool gains = false;
  schedule_.for_each_loop([&](const Node& node) {
    gains = gains || !role_of(node.loop).empty() || node.loop.unrolling.copies > 1;
  });
  if (gains) {
    replacement_ = std::make_unique<Replacement>(nest_, schedule_);
  } else if (!hint_.empty()) {
    obstacle_ = "the order of floating-point operations is kept";
  } else {
    const std::vector<SerialLoop> serial = serial_loops(problem);
    obstacle_ = serial.empty() ? "it has too little work" : serial[0].reason;
  }
}

Transformation::Transformation(Nest nest, bool reassociate, const std::vector<Step>& steps,
                               std::vector<bool>& was_applied)
    : nest_(std::move(nest)),
      schedule_(source_schedule(nest_)),
      obstacle_("no step names its loops") {
  const Problem problem(nest_, reassociate);
  bool is_changed = false;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (apply_step(problem, steps[k], schedule_)) is_changed = was_applied[k] = true;
  }
  if (is_changed) replacement_ = std::make_unique<Replacement>(nest_, schedule_);
}

bool Transformation::has_threads() const {
  return replacement_ && !statements_on_threads(schedule_).empty();
}

std::string Transformation::summary() const {
  if (!replacement_) {
    return "unchanged: " + obstacle_ + hint_ +
           (setback_.empty() ? "" : "; no other order was found, because " + setback_);
  }
  std::vector<std::string> features;
  Names copied;
  const auto add = [&](const std::string& feature) {
    if (std::ranges::count(features, feature) == 0) features.push_back(feature);
  };
  schedule_.for_each_loop([&](const Node& node) {
    if (node.loop.name.ends_with("_tile")) add("tiles");
    if (node.loop.name == "wave") add("wavefronts");
    if (role_of(node.loop).empty()) return;
    const bool is_lost = node.loop.freedom.scan != kNone && !replacement_->has_scan();
    add((is_lost ? "no threads for the scan over" : role_of(node.loop)) + ' ' +
        (node.loop.name.starts_with("tl_index") ? "elements" : node.loop.name));
    for (const int a : node.loop.freedom.scratch) copied.insert(nest_.arrays[a].name);
    for (const int a : arrays_with_copies(nest_, node.loop)) copied.insert(nest_.arrays[a].name);
  });
  if (!copied.empty()) add(fmt::format("each thread with its own {}", fmt::join(copied, " and ")));
  if (replacement_->has_fallback()) add("under a run-time check");
  if (const std::vector<std::string>& findings = replacement_->guard().findings; !findings.empty())
    features.back() += fmt::format(" that {}", fmt::join(findings, ", and that "));
  if (!setback_.empty()) add("but in its own order, because " + setback_);
  return fmt::format("rewritten{}{}{}", features.empty() ? "" : ": ", fmt::join(features, ", "),
                     hint_);
}

}  // namespace treadle::loops
