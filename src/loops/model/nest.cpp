#include "loops/model/nest.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

bool is_behind_pointer(const Array& array) {
  return (array.rank > 0 && array.type.kind == Type::Kind::pointer) || array.root->is_reference ||
         array.path.find_first_of(">[") != std::string::npos;
}

/// Whether it is a pointer as the caller gave it, and so not derived from another parameter.
bool is_callers_pointer(const Array& array) {
  const Variable& root = *array.root;
  return root.is_parameter && array.path.empty() && !array.has_rows() && !root.is_assigned &&
         !root.is_address_taken && array.type.container != Type::Container::vector;
}

/// Whether it is `restrict`, and the function derives no other pointer from it.
bool is_sole_pointer(const Array& array) {
  const Variable& root = *array.root;
  return root.is_restrict && array.path.empty() && !array.has_rows() && !root.escapes() &&
         !root.is_copied;
}

bool may_lead_to(const Array& pointer, const Array& other) {
  if (!is_behind_pointer(pointer)) return false;
  if (pointer.root != other.root && (is_sole_pointer(pointer) || is_sole_pointer(other)))
    return false;
  const bool is_exclusive = pointer.root->is_restrict && is_callers_pointer(pointer);
  if (is_behind_pointer(other)) {
    const bool both_given = is_callers_pointer(pointer) && is_callers_pointer(other);
    return !both_given || !(is_exclusive || other.root->is_restrict);
  }
  if (is_exclusive || (other.root->is_const && !other.root->type.is_address())) return false;
  if (pointer.type.container == Type::Container::vector && pointer.rank > 0) return false;
  if (is_callers_pointer(pointer)) return other.root->is_static;
  return other.root->escapes() ||
         (!other.root->type.is_number() && other.root->type.kind != Type::Kind::pointer);
}

}  // namespace

bool Array::fits_the_stack() const {
  return path.empty() && !is_behind_pointer(*this) && type.bits > 0 &&
         type.bits / 8 <= kLargestLocal;
}

std::string Array::stem() const {
  const std::string last = name.substr(name.find_last_of(".>:") + 1);
  const std::string word = last.substr(0, last.find('['));
  return names_in(word) == Names{word} ? word : "element";
}

std::string Array::address() const {
  return type.container == Type::Container::none ? name : name + ".data()";
}

std::string Array::length() const {
  if (has_rows()) return {};
  if (type.container != Type::Container::none) return "(long)" + name + ".size()";
  // The last member of a structure may be allocated longer than it is declared.
  const bool is_complete = type.kind == Type::Kind::array && path.empty() &&
                           type.canonical.find("[]") == std::string::npos;
  return is_complete ? "(long)(sizeof " + name + " / sizeof *" + name + ')' : "";
}

bool parts_overlap(const std::string& first, const std::string& second) {
  return (first + '.').starts_with(second + '.') || (second + '.').starts_with(first + '.');
}

bool is_same_place(const Access& first, const Access& second) {
  if (first.array != second.array || first.part != second.part ||
      !first.elements.is_equal(second.elements))
    return false;
  const auto may_differ = [](const Syntax& node) {
    return node.kind == Syntax::Kind::assignment ||
           (node.kind == Syntax::Kind::call && !node.is_pure);
  };
  return first.is_exact || first.site == second.site ||
         (is_same_code(*first.site, *second.site) && !first.site->has(may_differ));
}

bool Nest::is_irregular() const {
  const auto is_scratch = [](const Array& array) { return array.scratch != Array::Scratch::no; };
  return std::ranges::any_of(arrays, is_scratch) ||
         std::ranges::any_of(statements, [](const Statement& statement) {
           return statement.has_loops ||
                  !std::ranges::all_of(statement.accesses, &Access::is_exact);
         });
}

std::vector<const Selection*> Statement::selections_of(int array) const {
  std::vector<const Selection*> found;
  const auto is_it = [&](int target) { return accesses[target].array == array; };
  for (const Selection& selection : selections) {
    if (std::ranges::any_of(selection.targets, is_it)) found.push_back(&selection);
  }
  return found;
}

int Nest::shared_depth(int first, int second) const {
  const std::vector<int>& around = statements[first].loops;
  return static_cast<int>(std::ranges::mismatch(around, statements[second].loops).in1 -
                          around.begin());
}

isl::map Nest::in_order(int first, int second) const {
  const isl::map all = isl::manage(
      isl_map_from_domain_and_range(statements[first].domain.space().universe_set().release(),
                                    statements[second].domain.space().universe_set().release()));
  const int shared = shared_depth(first, second);
  isl::map pairs = first < second ? agreeing(all, shared) : isl::map::empty(all.space());
  for (int k = 0; k < shared; ++k) {
    const auto order =
        loops[statements[first].loops[k]].is_downward ? isl_map_order_gt : isl_map_order_lt;
    pairs =
        pairs.unite(isl::manage(order(agreeing(all, k).release(), isl_dim_in, k, isl_dim_out, k)));
  }
  return pairs;
}

isl::set Nest::footprint(int array) const {
  isl::union_set elements = isl::union_set::empty(ctx());
  for (const Statement& statement : statements) {
    for (const Access& access : statement.accesses) {
      if (access.array == array) elements = elements.unite(access.elements.range());
    }
  }
  const isl::space space = isl::space::unit(ctx()).add_unnamed_tuple(arrays[array].rank);
  return elements.extract_set(space).coalesce();
}

isl::space parameter_space(const Nest& nest) {
  isl::set all = anything(nest.ctx());
  for (const auto& [name, ignored] : nest.parameters)
    all = all.intersect(parameter(nest.ctx(), name).domain());
  return all.space();
}

bool is_declared_in(const Nest& nest, const Variable* variable) {
  return std::ranges::any_of(nest.code, [&](const Syntax* code) {
    return code->has_deep([&](const Syntax& node) {
      return (node.kind == Syntax::Kind::declaration && node.variable == variable) ||
             (node.callee && std::ranges::count(node.callee->parameters, variable) > 0);
    });
  });
}

std::vector<const Variable*> outer_variables(const Nest& nest) {
  std::vector<const Variable*> variables;
  for (const Syntax* code : nest.code) {
    code->walk([&](const Syntax& node) {
      if (node.variable && std::ranges::count(variables, node.variable) == 0)
        variables.push_back(node.variable);
    });
  }
  std::erase_if(variables,
                [&](const Variable* variable) { return is_declared_in(nest, variable); });
  return variables;
}

std::string type_text_of(const Nest& nest, const Variable& variable) {
  return is_declared_in(nest, &variable) ? variable.written_type.text
                                         : type_text_of(nest, variable.type, variable.name);
}

std::string type_text_of(const Nest& nest, const Type& type, const std::string& example) {
  const bool is_plain = !nest.premises.has_open_types && type.name.find('(') == std::string::npos &&
                        type.name.find('[') == std::string::npos;
  return is_plain ? type.name : "__typeof__(" + example + ')';
}

bool may_overlap(const Array& first, const Array& second) {
  if (first.is_private() || second.is_private()) return false;
  // Members of one variable may be those of a union.
  if (first.root == second.root && !is_behind_pointer(first) && !is_behind_pointer(second))
    return true;
  return may_lead_to(first, second) || may_lead_to(second, first);
}

}  // namespace treadle::loops
