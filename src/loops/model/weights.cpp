#include "loops/model/weights.hpp"

#include <algorithm>

#include "loops/c/library.hpp"
#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

// Guesses. One that is too high costs a small job a few microseconds, and one that is too low costs
// a larger job its threads.
constexpr int kRowLength = 32;          // of a `for` whose bounds are data
constexpr int kStepsToConverge = 64;    // of any other loop
constexpr int kTypicalLength = 1000;    // only to compare loops by
constexpr int kCostOfFunction = 16;     // such as exp, in simple statements
constexpr int kNodesOfStatement = 100;  // a callee has more than its arithmetic needs

double product_of(const std::vector<isl::pw_aff>& lengths) {
  double product = 1;
  for (const isl::pw_aff& length : lengths)
    product *= static_cast<double>(constant_of(length).value_or(kTypicalLength));
  return product;
}

int cost_of_calls(const Syntax& code) {
  int nodes = 0;
  int cost = 0;
  code.walk([&](const Syntax& node) {
    if (node.callee) node.callee->body.walk_deep([&](const Syntax&) { ++nodes; });
  });
  code.walk_deep([&](const Syntax& node) {
    if (node.is_library_call && may_set_errno(node.word) && !node.word.starts_with("sqrt"))
      cost += kCostOfFunction;
  });
  return cost + nodes / kNodesOfStatement;
}

}  // namespace

void Weights::enter(const isl::pw_aff& length) {
  open_.push_back(length);
  if (heaviest_.empty() || product_of(open_) > product_of(heaviest_)) heaviest_ = open_;
}

void Weights::enter(const Syntax& loop, isl::ctx ctx) {
  is_uneven_ = true;
  enter(number(ctx, loop.kind == Syntax::Kind::for_loop ? kRowLength : kStepsToConverge));
}

void Weights::enter(const isl::set& iterations, const isl::set& where, int depth) {
  const isl::ctx ctx = where.ctx();
  const isl::multi_id own =
      isl::space::unit(ctx).add_unnamed_tuple(1).multi_id(isl::id_list(counter_id(ctx, depth)));
  const isl::set values = shadow(iterations.unbind_params(own));
  const isl::set distances = within_depth(
      isl::manage(isl_map_from_domain_and_range(values.copy(), values.copy())).deltas(), 0);
  if (values.is_empty() || isl_set_is_bounded(distances.get()) != isl_bool_true) {
    enter(number(ctx, kRowLength));
    return;
  }
  const isl::pw_aff most = greatest(distances, 0);
  // The few iterations that a test such as `j != i` takes away do not count.
  const isl::pw_aff shortfall = most.sub(greatest(values, 0).sub(least(values, 0)));
  const isl::val worst = isl::manage(isl_set_from_pw_aff(shortfall.copy())).dim_max_val(0);
  is_uneven_ = is_uneven_ || !worst.is_int() || worst.gt(kRowLength / 4);
  enter(most.add_constant(1));
}

void Weights::give_to(Statement& statement) const {
  statement.has_loops = !heaviest_.empty();
  statement.is_uneven = is_uneven_;
  statement.weights = heaviest_;
  if (const int cost = cost_of_calls(*statement.code); cost > 1)
    statement.weights.push_back(number(statement.domain.ctx(), cost));
}

}  // namespace treadle::loops
