#include "loops/emit/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace treadle::loops {
namespace {

/// Of a parameter. The rest of a `long` is for the multiples that the checks themselves take.
constexpr int kMostBits = 48;
/// Leaves room for the differences of bounds that OpenMP and the printer take.
constexpr double kLargestValue = 0x1p60;

/// Bounds the absolute value of all that a tree computes, if its parameters have at most `bits`.
class Magnitude {
 public:
  Magnitude(const Nest& nest, int bits) {
    for (const auto& [name, parameter] : nest.parameters)
      of_name_[name] = std::ldexp(1.0, std::min(parameter.type.bits, bits));
  }

  double largest_in(const isl::ast_node& ast) {
    visit(ast);
    return largest_;
  }

 private:
  void visit(const isl::ast_node& ast) {
    if (ast.isa<isl::ast_node_mark>()) {
      visit(ast.as<isl::ast_node_mark>().node());
    } else if (ast.isa<isl::ast_node_user>()) {
      of(ast.as<isl::ast_node_user>().expr());
    } else if (ast.isa<isl::ast_node_for>()) {
      const Bounds bounds(ast.as<isl::ast_node_for>());
      of_name_[bounds.iterator] =
          std::max(of(bounds.first), of(bounds.limit)) + static_cast<double>(bounds.step);
      visit(ast.as<isl::ast_node_for>().body());
    } else if (ast.isa<isl::ast_node_if>()) {
      const auto branch = ast.as<isl::ast_node_if>();
      of(branch.cond());
      visit(branch.then_node());
      if (branch.has_else_node()) visit(branch.else_node());
    } else {
      ast.as<isl::ast_node_block>().children().foreach (
          [&](const isl::ast_node& part) { visit(part); });
    }
  }

  double of(const isl::ast_expr& expression) {
    if (expression.isa<isl::ast_expr_id>())
      return of_name_[expression.as<isl::ast_expr_id>().id().name()];
    if (expression.isa<isl::ast_expr_int>())
      return std::abs(isl_val_get_d(expression.as<isl::ast_expr_int>().val().get()));
    const auto op = expression.as<isl::ast_expr_op>();
    std::vector<double> parts(op.n_arg());
    for (int k = 0; k < std::ssize(parts); ++k) parts[k] = of(op.arg(k));
    const double result = combined(op, parts);
    largest_ = std::max(largest_, result);
    return result;
  }

  static double combined(const isl::ast_expr_op& op, const std::vector<double>& parts) {
    switch (isl_ast_expr_op_get_type(op.get())) {
      case isl_ast_expr_op_add:
      case isl_ast_expr_op_sub:
        return parts[0] + parts[1];
      case isl_ast_expr_op_mul:
        return parts[0] * parts[1];
      case isl_ast_expr_op_div:
      case isl_ast_expr_op_fdiv_q:
      case isl_ast_expr_op_pdiv_q:
        return parts[0] / parts[1] + 1;
      default:
        return std::ranges::max(parts);
    }
  }

  std::map<std::string, double> of_name_;
  double largest_ = 0;
};

}  // namespace

void limit_parameters(const Nest& nest, const isl::ast_node& ast, Guard& guard) {
  int bits = kMostBits;
  while (Magnitude(nest, bits).largest_in(ast) > kLargestValue) {
    if (--bits == 0) throw Refusal{nest.span.begin, "the new bounds would overflow a long"};
  }
  std::multimap<std::size_t, std::string, std::greater<>> checks;  // by their places
  for (const auto& [name, parameter] : nest.parameters) {
    if (parameter.type.bits <= bits || nest.pinned.contains(name)) continue;
    const auto place = guard.readable_after.find(name);
    checks.emplace(place == guard.readable_after.end() ? 0 : place->second,
                   fmt::format("TL_FITS({}, {})", name, bits));
  }
  for (const auto& [place, check] : checks)
    guard.checks.insert(guard.checks.begin() + static_cast<std::ptrdiff_t>(place), check);
}

}  // namespace treadle::loops
