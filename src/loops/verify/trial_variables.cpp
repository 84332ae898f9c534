// How the TrialWriter declares the variables of a nest, and gives it its sizes.
#include <fmt/core.h>

#include <algorithm>

#include "loops/c/liveness.hpp"
#include "loops/verify/trial.hpp"

namespace treadle::loops {
namespace {

/// Of an array of variable length that must stay one, on the stack.
constexpr std::int64_t kLongestOnStack = 300;

/// Whether it only picks an element on a path, as `l` does in `levels[l].n`.
bool only_picks(const Nest& nest, const std::string& name) {
  const auto picks = [&](const Path& path) { return names_in(path.members).contains(name); };
  const auto bounds = [&](const Statement& statement) {
    return std::ranges::count(parameters_of(statement.domain), name) > 0;
  };
  return std::ranges::any_of(nest.fixed_paths, picks) &&
         std::ranges::none_of(nest.statements, bounds);
}

}  // namespace

void TrialWriter::add_names_in(const Callee& callee) {
  callee.body.walk_deep([&](const Syntax& part) {
    const bool is_global = part.kind == Syntax::Kind::variable && part.variable->is_static;
    if (is_global || part.kind == Syntax::Kind::literal) in_callees_.insert(part.word);
    if (is_global && !part.is_hidden) add_variable(part.variable);
  });
}

void TrialWriter::find_variables() {
  for (const Variable* variable : outer_variables(nest_)) add_variable(variable);
  for (const Syntax* code : nest_.code) {
    code->walk([&](const Syntax& node) {
      if (node.kind == Syntax::Kind::size)
        node.walk([&](const Syntax& part) { measured_.insert(part.variable); });
      if (node.callee) add_names_in(*node.callee);
    });
  }
  for (const auto& [text, parameter] : nest_.parameters) {
    if (text[0] != '(' || parameter.path.root) continue;
    for (const Variable* variable : variables_) {
      if (variable->type.is_integer() && names_in(text).contains(variable->name))
        sizes_.insert(variable);
    }
  }
}

void TrialWriter::add_variable(const Variable* variable) {
  for (const Variable* extent : variable->extents) {
    sizes_.insert(extent);
    add_variable(extent);
  }
  if (std::ranges::count(variables_, variable) == 0) variables_.push_back(variable);
}

/// Whether the trial uses the program's own, and no local of the same name.
bool TrialWriter::is_real(const Variable& variable) const {
  return variable.name == "(*this)" || variable.name.find("::") != std::string::npos ||
         (variable.is_static && in_callees_.contains(variable.name));
}

/// Other arrays become pointers to just the elements that the nest uses.
bool TrialWriter::keeps_its_declaration(const Variable& variable) const {
  const std::string text = joined(versions_, "", " ");
  const auto has = [&](const std::string& words) { return text.find(words) != std::string::npos; };
  return variable.type.kind == Type::Kind::array &&
         (measured_.contains(&variable) || is_real(variable) || nest_.unit->is_cxx ||
          has("sizeof " + variable.name + " /") || has("private(" + variable.name + ')'));
}

std::string TrialWriter::size_for(const std::string& name, const Type& type,
                                  const std::optional<std::int64_t>& declared) {
  if (nest_.pinned.contains(name)) return std::to_string(nest_.pinned.at(name));
  if (only_picks(nest_, name)) return "1";
  const std::int64_t most = (std::int64_t{1} << std::clamp(type.bits - 1, 1, 30)) - 1;
  std::string suggested;
  for (const Sizes& sizes : suggestions_)
    suggested += fmt::format("{}, ", sizes.contains(name) ? sizes.at(name) : 0);
  setup_.push_back(fmt::format("static const long tl_list{}[] = {{{}0}};", lists_, suggested));
  return fmt::format("tl_size(\"{}\", {}, tl_list{})", name, declared.value_or(most), lists_++);
}

/// A macro for a size becomes a variable, which stays within what the arrays were declared with.
/// That would not reach a callee, nor suit the types of C++.
void TrialWriter::declare_named_constants() {
  std::map<std::string, const Syntax*> constants;
  for (const auto& [text, parameter] : nest_.parameters) {
    parameter.site->walk([&](const Syntax& node) {
      if (node.kind == Syntax::Kind::literal && node.value && !node.word.empty() &&
          !nest_.pinned.contains(node.word) && !in_callees_.contains(node.word) &&
          !nest_.unit->is_cxx)
        constants.emplace(node.word, &node);
    });
  }
  for (const auto& [name, site] : constants) {
    const std::string size = size_for(name, site->type, site->value);
    setup_ +=
        {"#undef " + name, fmt::format("const {} {} = {};", site->type.canonical, name, size)};
  }
}

/// An object of C++ is all zeros, and is never constructed.
std::string TrialWriter::declaration_of(const Variable& variable) const {
  const Type& type = variable.type;
  const bool is_cxx = nest_.unit->is_cxx;
  if (type.container != Type::Container::none || (is_cxx && type.kind == Type::Kind::record))
    return fmt::format("auto &{0} = *({1} *)tl_allocate(0, 1, sizeof({1}));", variable.name,
                       type.canonical);
  if (keeps_its_declaration(variable))
    return fmt::format("{}__typeof__({}) {};", type.bits > 0 ? "static " : "", type.canonical,
                       variable.name);
  if (type.is_address())
    return fmt::format("__typeof__({}) *{} = 0;", type.element->canonical, variable.name);
  return fmt::format("__typeof__({}) {} = {};", type.canonical, variable.name,
                     is_cxx ? "{}" : "{0}");
}

void TrialWriter::declare(const Variable& variable) {
  const Type& type = variable.type;
  const std::string& name = variable.name;
  const auto parameter = nest_.parameters.find(name);
  std::optional<std::int64_t> most =
      parameter == nest_.parameters.end() ? std::nullopt : parameter->second.site->value;
  if (is_real(variable)) {
    if (variable.is_const) return;
    // Its pointers are those of the last trial.
    if (type.kind != Type::Kind::array && variable.is_static)
      setup_.push_back(fmt::format("__builtin_memset((void *)&{0}, 0, sizeof {0});", name));
  } else if (most && nest_.unit->is_cxx) {
    setup_.push_back(fmt::format("constexpr {} {} = {};", type.canonical, name, *most));
    return;
  } else {
    setup_.push_back(declaration_of(variable));
  }
  if (type.is_address()) return;

  const auto is_sized_by_it = [&](const Variable* array) {
    return std::ranges::count(array->extents, &variable) > 0 && keeps_its_declaration(*array);
  };
  const auto is_part = [&](const Array& a) { return a.root == &variable && !a.path.empty(); };
  if (std::ranges::any_of(variables_, is_sized_by_it)) most = kLongestOnStack;
  if (parameter != nest_.parameters.end() || sizes_.contains(&variable)) {
    const std::string size = size_for(name, type, most);
    setup_.push_back(fmt::format("{} = (__typeof__({})){};", name, name, size));
  } else if (std::ranges::none_of(nest_.arrays, is_part) && name != "(*this)") {
    provide_scalar(name, type, is_read_after(*nest_.function, nest_.span, variable));
  }
}

int TrialWriter::reserve_for(const std::string& name) {
  return reserves_.try_emplace(name, static_cast<int>(reserves_.size())).first->second;
}

/// Gives memory to each pointer on the way to a member or an element.
void TrialWriter::provide_path(const Path& path) {
  const std::string text = path.text();
  int depth = 0;
  for (std::size_t k = path.root->name.size(); k < text.size(); ++k) {
    const bool follows = depth == 0 && (text[k] == '[' || text.compare(k, 2, "->") == 0);
    depth += static_cast<int>(text[k] == '[') - static_cast<int>(text[k] == ']');
    if (!follows) continue;
    const std::string pointer = text.substr(0, k);
    const std::string memory =
        text[k] == '[' ? fmt::format("tl_reserve({}, sizeof {}[0])", reserve_for(pointer), pointer)
                       : fmt::format("tl_allocate(0, 1, sizeof {}[0])", pointer);
    setup_.push_back(
        fmt::format("if ((void *)&{0} != (void *)&{0}[0] && !*(void **)&{0}) *(void **)&{0} = {1};",
                    pointer, memory));
  }
}

void TrialWriter::size_members() {
  std::multimap<int, const Parameter*> members;
  for (const auto& [name, parameter] : nest_.parameters) {
    if (!parameter.path.members.empty()) members.emplace(parameter.order, &parameter);
  }
  for (const auto& [order, parameter] : members) {
    const std::string name = parameter->path.text();
    provide_path(parameter->path);
    const std::string size = size_for(name, parameter->type, std::nullopt);
    const std::string store =
        name.ends_with(".size()")
            ? fmt::format("tl_resize({}, tl_member{});", name.substr(0, name.rfind('.')), order)
            : fmt::format("*({} *)&{} = tl_member{};", parameter->type.canonical, name, order);
    setup_ += {fmt::format("const long tl_member{} = {};", order, size), store};
    resizing_.push_back(store);
  }
  for (const Array& array : nest_.arrays) provide_path({array.root, array.path});
}

}  // namespace treadle::loops
