#include "loops/emit/ast.hpp"

#include <algorithm>
#include <any>
#include <functional>

namespace treadle::loops {
namespace {

constexpr const char* kGroupPrefix = "Group";

isl::schedule marked(const isl::schedule& schedule, const Mark& mark) {
  const isl::id id(schedule.ctx(), "mark", std::any(mark));
  return schedule.root().child(0).insert_mark(id).schedule();
}

/// Builds isl's own tree, from the inside out.
class TreeWriter {
 public:
  TreeWriter(const Nest& nest, const isl::set& known) : nest_(nest), known_(known) {}

  isl::schedule tree_of(const Node& node, std::vector<Position> outer) {
    const Mark mark{&node, static_cast<int>(outer.size()), false};
    if (node.is_loop()) outer.push_back(node.loop.position);
    isl::schedule tree = body_of(node, outer);
    if (node.body.empty()) return tree;
    if (!node.locals.empty()) tree = marked(tree, {&node, mark.depth, true});
    if (node.loop.ends_tiling) {
      // Some tiles may be empty. To find just those that hold an instance can take isl minutes, and
      // gives bounds that nobody can read.
      tree = in_groups(tree, outer, shadow);
    } else if (!node.locals.empty() && !outer.empty()) {
      // Or else isl may part the statements of an iteration, and give each its own declarations.
      tree = in_groups(tree, outer, std::identity());
    }
    return marked(node.is_loop() ? under_loop(tree, node, mark.depth) : tree, mark);
  }

 private:
  isl::schedule body_of(const Node& node, const std::vector<Position>& outer) {
    isl::union_set own = isl::union_set::empty(nest_.ctx());
    for (const auto& [s, instances] : node.own) {
      // isl may fail on a statement of a group that the run-time check rules out.
      if (!instances.intersect_params(known_).is_empty()) own = own.unite(instances);
    }
    isl::schedule tree = isl::schedule::from_domain(own);
    for (const Node& child : node.body) {
      isl::schedule part = tree_of(child, outer);
      tree = &child == node.body.data()
                 ? part
                 : isl::manage(isl_schedule_sequence(tree.release(), part.release()));
    }
    return tree;
  }

  /// Has the outer loops run over whole tiles or iterations: the `cover` of those with an instance.
  isl::schedule in_groups(const isl::schedule& points, const std::vector<Position>& outer,
                          const std::function<isl::set(const isl::set&)>& cover) {
    const std::string name = kGroupPrefix + std::to_string(groupings_++);
    isl::union_pw_multi_aff to_group = isl::union_pw_multi_aff::empty(nest_.ctx());
    isl::union_set groups = isl::union_set::empty(nest_.ctx());
    points.domain().foreach_set([&](const isl::set& set) {
      isl::multi_aff group = set.space().add_named_tuple(name, outer.size()).zero_multi_aff();
      for (int k = 0; k < std::ssize(outer); ++k)
        group = group.set_at(k, position_on(set, outer[k], k));
      to_group = to_group.union_add(isl::pw_multi_aff(group));
      groups = groups.unite(cover(set.apply(group.as_map())));
    });
    return isl::manage(isl_schedule_expand(isl::schedule::from_domain(groups.coalesce()).release(),
                                           to_group.release(), points.copy()));
  }

  /// Of the loop at `depth`, on the instances of a statement or on the groups that stand for some.
  isl::aff position_on(const isl::set& set, const Position& position, int depth) const {
    const std::string name = isl_set_get_tuple_name(set.get());
    if (name.starts_with(kGroupPrefix)) return coordinate(set.space(), depth);
    const auto statement = std::ranges::find(nest_.statements, name, &Statement::name);
    return position.at(static_cast<int>(statement - nest_.statements.begin()));
  }

  isl::schedule under_loop(isl::schedule tree, const Node& node, int depth) const {
    isl::union_pw_aff position = isl::manage(isl_union_pw_aff_empty_ctx(nest_.ctx().get()));
    tree.domain().universe().foreach_set([&](const isl::set& set) {
      position = position.union_add(isl::pw_aff(position_on(set, node.loop.position, depth)));
    });
    tree = isl::manage(isl_schedule_insert_partial_schedule(
        tree.release(), isl::multi_union_pw_aff(position).release()));
    // Only an innermost loop gains from being cut into pieces without conditions.
    const bool is_innermost =
        std::ranges::all_of(node.body, [](const Node& child) { return child.body.empty(); });
    if (is_innermost && !node.loop.is_threaded && node.loop.rotated_by.empty()) return tree;
    return tree.root()
        .child(0)
        .as<isl::schedule_node_band>()
        .member_set_ast_loop_atomic(0)
        .schedule();
  }

  const Nest& nest_;
  const isl::set& known_;
  int groupings_ = 0;
};

int depth_of(const Node& node) {
  int deepest = 0;
  for (const Node& child : node.body) deepest = std::max(deepest, depth_of(child));
  return deepest + (node.is_loop() ? 1 : 0);
}

}  // namespace

isl::ast_node ast_of(const Nest& nest, const Node& schedule, const isl::set& known) {
  isl::id_list iterators(nest.ctx(), 0);
  for (int k = 0; k < depth_of(schedule); ++k) {
    iterators = iterators.add(
        isl::manage(isl_id_alloc(nest.ctx().get(), iterator_name(k).c_str(), nullptr)));
  }
  const isl::ast_build build = isl::manage(
      isl_ast_build_set_iterators(isl_ast_build_from_context(known.copy()), iterators.release()));
  return build.node_from(TreeWriter(nest, known).tree_of(schedule, {}));
}

Mark mark_of(const isl::ast_node& mark) {
  return mark.as<isl::ast_node_mark>().id().user<Mark>();
}

std::string iterator_name(int depth) {
  return '@' + std::to_string(depth);
}

isl::ast_node unmarked(const isl::ast_node& ast) {
  if (!ast.isa<isl::ast_node_mark>() || mark_of(ast).is_body) return ast;
  return unmarked(ast.as<isl::ast_node_mark>().node());
}

std::vector<isl::ast_node> parts_of(const isl::ast_node& ast) {
  if (!ast.isa<isl::ast_node_block>()) return {ast};
  std::vector<isl::ast_node> parts;
  ast.as<isl::ast_node_block>().children().foreach (
      [&](const isl::ast_node& part) { parts.push_back(part); });
  return parts;
}

bool does_nothing(const isl::ast_node& ast) {
  bool has_statement = false;
  const auto look = [](isl_ast_node* node, void* found) {
    if (isl_ast_node_get_type(node) == isl_ast_node_user) {
      const auto call = isl::manage(isl_ast_node_user_get_expr(node)).as<isl::ast_expr_op>();
      *static_cast<bool*>(found) |=
          !call.arg(0).as<isl::ast_expr_id>().id().name().starts_with(kGroupPrefix);
    }
    return *static_cast<bool*>(found) ? isl_bool_false : isl_bool_true;
  };
  isl_ast_node_foreach_descendant_top_down(ast.get(), look, &has_statement);
  return !has_statement;
}

bool mentions(const isl::ast_expr& expression, const std::string& iterator) {
  if (expression.isa<isl::ast_expr_id>())
    return expression.as<isl::ast_expr_id>().id().name() == iterator;
  if (!expression.isa<isl::ast_expr_op>()) return false;
  const auto op = expression.as<isl::ast_expr_op>();
  for (int k = 0; k < static_cast<int>(op.n_arg()); ++k) {
    if (mentions(op.arg(k), iterator)) return true;
  }
  return false;
}

Bounds::Bounds(const isl::ast_node_for& loop)
    : iterator(loop.iterator().as<isl::ast_expr_id>().id().name()),
      first(loop.init()),
      limit(loop.cond().as<isl::ast_expr_op>().arg(1)),
      excess(loop.cond().as<isl::ast_expr_op>().isa<isl::ast_expr_op_lt>() ? 1 : 0),
      step(loop.inc().as<isl::ast_expr_int>().val().num_si()) {}

}  // namespace treadle::loops
