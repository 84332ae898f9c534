#include "loops/verify/harness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "loops/c/liveness.hpp"
#include "loops/model/affine.hpp"
#include "loops/verify/coverage.hpp"

namespace treadle::loops {
namespace {

constexpr std::string_view kDriverInterface = R"(
long tl_size(const char *, long, const long *);
int tl_accepts(double, double, const int *);
void tl_enter(void);
void tl_overlap(int, const char *, void **, const long *, void **, const long *, long, int);
void *tl_allocate(long, long, long);
void tl_fill(void *, long, long, long, int, long);
void tl_record(const char *, const void *, long, long, long, int);
void tl_expect_change(void);
)";

/// The driver allocates this many more on each side of an array, which the nest must leave alone.
constexpr int kMargin = 4;

int unit_of(const Type& element) {
  return element.is_number() ? std::max(element.bits / 8, 1) : 1;
}

std::string kind_letter_of(const Type& element) {
  if (element.is_integer()) return element.bits == 1 ? "'b'" : "'i'";
  return element.is_number() ? "'f'" : "'r'";
}

/// The last two arguments of `tl_fill` and `tl_record`.
std::string format_of(const Type& element) {
  return fmt::format("{}, {}", unit_of(element), kind_letter_of(element));
}

class HarnessWriter {
 public:
  HarnessWriter(const Nest& nest, const Guard& guard)
      : nest_(nest),
        expressions_(nest),
        known_(pinned_values(nest)),
        goals_(goals_of(nest, guard.known)),
        suggestions_(sizes_that_reach(nest, goals_)),
        apart_(guard.apart) {
    for (const Syntax* code : nest.code)
      code->walk([&](const Syntax& node) { note_if_measured(node); });
    std::erase_if(apart_,
                  [&](const auto& pair) { return !can_share_memory(pair.first, pair.second); });
    for (const Variable* variable : outer_variables(nest)) add_variable(variable);
    for (const auto& [text, parameter] : nest.parameters) {
      if (text[0] != '(') continue;
      parameter.site->walk([&](const Syntax& node) {
        if (node.type.is_integer()) sizes_.insert(node.variable);
      });
    }
  }

  Lines write(const Lines& versions) {
    for (const LocalType& type : nest_.function->local_types) {
      if (type.scope.contains(nest_.span))
        setup_.push_back(std::string(nest_.unit->source[type.text]) + ';');
    }
    declare_named_constants();
    for (const Variable* variable : variables_) declare(*variable);
    size_members();
    Guard modelled{.known = known_};
    require(nest_, nest_.assumed.gist(nest_.possible), modelled);
    for (const std::string& check : modelled.checks)
      setup_.push_back(fmt::format("if (!({})) return 0;", check));
    for (int a = 0; a < std::ssize(nest_.arrays); ++a) {
      const Array& array = nest_.arrays[a];
      if (array.is_private() || array.stored_by != kNone || nest_.footprint(a).is_empty()) continue;
      if (array.rank > 0) provide_array(a);
      if (array.rank == 0 && !array.path.empty() && !nest_.parameters.contains(array.name))
        provide_scalar(array.name, array.type, true);
    }
    setup_.push_back(fmt::format("if (!tl_accepts({}, 0{}, (const int[]){{{}0}})) return 0;",
                                 work(), bytes_, grades()));
    offer_overlaps();
    setup_ += filling_;
    Lines body;
    for (const HelperMacro& macro : helpers_in(joined(setup_, "", "\n")))
      body += {"#define " + macro.name + macro.definition};
    ((body += setup_) += versions) += recording_;
    std::string statements;
    for (const Goal& goal : goals_) statements += fmt::format("\"{}\", ", goal.statement);
    Lines lines{fmt::format("const char *const tl_statements[] = {{{}0}};", statements),
                fmt::format("const int tl_suggestions = {}, tl_pairs = {};", suggestions_.size(),
                            apart_.size())};
    return lines += braced("int tl_trial(int tl_version)", body += {"return 1;"});
  }

 private:
  void note_if_measured(const Syntax& code) {
    if (code.kind != Syntax::Kind::size) return;
    code.walk([&](const Syntax& node) { measured_.insert(node.variable); });
  }

  /// Other arrays become pointers to just the elements that the nest uses.
  bool keeps_its_declaration(const Array& array) const {
    return array.type.kind == Type::Kind::array &&
           (!array.path.empty() || measured_.contains(array.root));
  }

  bool can_share_memory(int a, int b) const {
    const Array& first = nest_.arrays[a];
    const Array& second = nest_.arrays[b];
    return first.rank > 0 && second.rank > 0 && !keeps_its_declaration(first) &&
           !keeps_its_declaration(second) && first.element.canonical == second.element.canonical;
  }

  void offer_overlaps() {
    const auto describe = [&](int a) {
      return fmt::format("(void **)&{1}, (const long[]){{tl_begin{0}, tl_end{0}, sizeof *{1}}}", a,
                         nest_.arrays[a].name);
    };
    for (std::size_t k = 0; k < apart_.size(); ++k) {
      const auto [a, b] = apart_[k];
      const Type& element = nest_.arrays[a].element;
      filling_.push_back(fmt::format("tl_overlap({}, \"{} and {}\", {}, {}, sizeof({}), {});", k,
                                     nest_.arrays[a].name, nest_.arrays[b].name, describe(a),
                                     describe(b), element.canonical, kind_letter_of(element)));
    }
  }

  /// How many grades of each goal the sizes reach, each followed by a comma.
  std::string grades() const {
    std::string list;
    for (const Goal& goal : goals_) {
      for (const isl::set& grade : goal.grades) {
        list += fmt::format("!!({}){}", expressions_.condition(grade, known_),
                            &grade == &goal.grades.back() ? ", " : " + ");
      }
    }
    return list;
  }

  void add_variable(const Variable* variable) {
    for (const Variable* extent : variable->extents) {
      sizes_.insert(extent);
      add_variable(extent);
    }
    if (std::ranges::count(variables_, variable) == 0) variables_.push_back(variable);
  }

  std::string size_for(const std::string& name, const Type& type,
                       const std::optional<std::int64_t>& declared) const {
    if (nest_.pinned.contains(name)) return std::to_string(nest_.pinned.at(name));
    const std::int64_t most = (std::int64_t{1} << std::clamp(type.bits - 1, 1, 30)) - 1;
    std::string suggested;
    for (const Sizes& sizes : suggestions_)
      suggested += fmt::format("{}, ", sizes.contains(name) ? sizes.at(name) : 0);
    return fmt::format("tl_size(\"{}\", {}, (const long[]){{{}0}})", name, declared.value_or(most),
                       suggested);
  }

  /// A macro for a size becomes a variable, which stays within what the arrays were declared with.
  void declare_named_constants() {
    std::map<std::string, const Syntax*> constants;
    for (const auto& [text, parameter] : nest_.parameters) {
      parameter.site->walk([&](const Syntax& node) {
        if (node.kind == Syntax::Kind::literal && node.value && !node.word.empty() &&
            !nest_.pinned.contains(node.word))
          constants.emplace(node.word, &node);
      });
    }
    for (const auto& [name, site] : constants) {
      setup_ += {"#undef " + name, fmt::format("const {} {} = {};", site->type.canonical, name,
                                               size_for(name, site->type, site->value))};
    }
  }

  void declare(const Variable& variable) {
    const Type& type = variable.type;
    const std::string& name = variable.name;
    if (type.kind == Type::Kind::array && measured_.contains(&variable)) {
      setup_.push_back(fmt::format("static __typeof__({}) {};", type.canonical, name));
      return;
    }
    if (type.is_address()) {
      setup_.push_back(fmt::format("__typeof__({}) *{} = 0;", type.element->canonical, name));
      return;
    }
    setup_.push_back(fmt::format("__typeof__({}) {} = {{0}};", type.canonical, name));
    const auto parameter = nest_.parameters.find(name);
    if (parameter != nest_.parameters.end() || sizes_.contains(&variable)) {
      const auto declared =
          parameter == nest_.parameters.end() ? std::nullopt : parameter->second.site->value;
      setup_.push_back(fmt::format("{} = {};", name, size_for(name, type, declared)));
    } else if (std::ranges::none_of(nest_.arrays, [&](const Array& a) {
                 return a.root == &variable && !a.path.empty();
               })) {
      provide_scalar(name, type, is_read_after(*nest_.function, nest_.span, variable));
    }
  }

  /// Gives memory to each pointer on the way to a member.
  void size_members() {
    for (const Array& array : nest_.arrays) {
      for (auto arrow = array.name.find("->"); arrow != std::string::npos;
           arrow = array.name.find("->", arrow + 1)) {
        setup_.push_back(fmt::format("if (!{0}) *(void **)&{0} = tl_allocate(0, 1, sizeof *{0});",
                                     array.name.substr(0, arrow)));
      }
      if (array.path.empty() || !nest_.parameters.contains(array.name)) continue;
      setup_.push_back(fmt::format("*({} *)&{} = {};", array.type.canonical, array.name,
                                   size_for(array.name, array.type, std::nullopt)));
    }
  }

  void provide_scalar(const std::string& name, const Type& type, bool is_compared) {
    const std::string data =
        fmt::format("(void *)&{0}, 0, sizeof {0} / {1}, {2}", name, unit_of(type), format_of(type));
    filling_.push_back(fmt::format("tl_fill({}, 0);", data));
    const auto is_written = [&](const Array& a) { return a.name == name && a.is_written; };
    if (is_compared) recording_.push_back(fmt::format("tl_record(\"{}\", {});", name, data));
    if (is_compared && std::ranges::any_of(nest_.arrays, is_written))
      recording_.emplace_back("tl_expect_change();");
  }

  void provide_array(int a) {
    const Array& array = nest_.arrays[a];
    const isl::set elements = nest_.footprint(a);
    const isl::set used = elements.params().intersect(known_);
    const std::string is_used = expressions_.condition(elements.params(), known_);
    const Reach reach = reach_of(nest_, a, used);
    const bool is_inline = keeps_its_declaration(array);
    const int margin = is_inline ? 0 : kMargin;
    setup_.push_back(
        fmt::format("const long tl_begin{0} = {1} ? {2} : 0, tl_end{0} = {1} ? {3} : 0;", a,
                    is_used, reach.begin, reach.end));

    std::string row = array.name;
    for (int k = 0; k < array.rank - std::ssize(array.row_lengths); ++k, row += "[0]") {
      if (k == 0 && !is_inline) continue;
      setup_.push_back(
          fmt::format("if (({0}) && ({1} < 0 || ({2} + 1) * sizeof {3}[0] > sizeof {3})) return 0;",
                      is_used, expressions_.sum(least(elements, k), used).text(),
                      expressions_.sum(greatest(elements, k), used).text(), row));
    }
    bytes_ += fmt::format(" + (double)(tl_end{0} - tl_begin{0}) * sizeof *{1}", a, array.name);
    if (!is_inline)
      filling_.push_back(fmt::format(
          "*(void **)&{1} = tl_allocate(tl_begin{0}, tl_end{0}, sizeof *{1});", a, array.name));

    const std::string stride =
        fmt::format("(long)(sizeof *{} / {})", array.name, unit_of(array.element));
    const std::string data = fmt::format(
        "(void *)({1} + tl_begin{0} - {2}), (tl_begin{0} - {2}) * {3}, (tl_end{0} - tl_begin{0} + "
        "2 * {2}) * {3}, {4}",
        a, array.name, margin, stride, format_of(array.element));
    const std::string row_length =
        array.row_lengths.empty() ? stride : expressions_.sum(array.row_lengths[0], known_).text();
    filling_.push_back(fmt::format("tl_fill({}, {});", data, array.rank == 2 ? row_length : "0"));
    if (array.is_written)
      recording_.push_back(
          fmt::format("tl_record(\"{}\", {}); tl_expect_change();", array.name, data));
  }

  /// An upper bound of the number of statement instances.
  std::string work() const {
    std::string sum = "0";
    for (const Statement& statement : nest_.statements) {
      sum +=
          fmt::format(" + (({}) ? 1.0", expressions_.condition(statement.domain.params(), known_));
      for (const isl::pw_aff& length : loop_lengths_of(statement))
        sum += " * " + expressions_.sum(length, known_).operand();
      sum += " : 0)";
    }
    return sum;
  }

  const Nest& nest_;
  Expressions expressions_;
  isl::set known_;
  std::vector<Goal> goals_;
  std::vector<Sizes> suggestions_;
  std::vector<std::pair<int, int>> apart_;
  std::set<const Variable*> measured_;      // by sizeof
  std::vector<const Variable*> variables_;  // each after those in its type
  std::set<const Variable*> sizes_;
  std::string bytes_;
  Lines setup_;
  Lines filling_;
  Lines recording_;
};

std::string directives_in(const TranslationUnit& unit, Span span) {
  std::string text = "\n";
  for (const Directive& directive : unit.text->directives) {
    if (span.contains(directive.span) && !directive.is("pragma"))
      text.append(unit.source[directive.span]) += '\n';
  }
  return text;
}

}  // namespace

std::string harness_for(const Nest& nest, const Replacement& replacement, bool may_round) {
  const Source& source = nest.unit->source;
  const Span body = nest.function->body.span;
  Lines versions = braced("if (tl_version == 0)", {std::string(source[nest.span])});
  versions +=
      braced("if (tl_version == 1)", {replacement.text(Variant::at_any_size, {"tl_enter();"})});
  versions += braced("if (tl_version == 2)", {replacement.text(Variant::reversed)});

  // The macros that the function defines stay in force, and those that the harness undefines
  // return.
  std::string saving;
  std::string restoring;
  const Lines trial = HarnessWriter(nest, replacement.guard()).write(versions);
  for (const std::string& line : trial) {
    const std::size_t undef = line.find("#undef ");
    if (undef == std::string::npos || line.find('\n') != std::string::npos) continue;
    saving += fmt::format("#pragma push_macro(\"{}\")\n", line.substr(undef + 7));
    restoring += fmt::format("#pragma pop_macro(\"{}\")\n", line.substr(undef + 7));
  }
  return fmt::format(
      "{}{{}}{}{}const int tl_may_round = {:d};\n{}{}\n{}{}{}", source[{0, body.begin}],
      directives_in(*nest.unit, {body.begin, nest.span.begin}), kDriverInterface, may_round, saving,
      joined(trial, "", "\n"), restoring, directives_in(*nest.unit, {nest.span.end, body.end}),
      source[{body.end, source.text.size()}]);
}

}  // namespace treadle::loops
