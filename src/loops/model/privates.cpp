#include "loops/model/privates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loops/c/liveness.hpp"

namespace treadle::loops {
namespace {

/// The statements that hand one scalar's values to each other.
using Web = std::vector<int>;

/// The order of the text, as points in time: position, counter, position, counter...
isl::union_map source_times(const Nest& nest) {
  const int depth = std::ranges::max(nest.statements, {}, &Statement::depth).depth();
  isl::union_map times = isl::union_map::empty(nest.ctx());
  for (int s = 0; s < std::ssize(nest.statements); ++s) {
    const Statement& statement = nest.statements[s];
    const isl::space space = statement.domain.space();
    isl::multi_aff time = space.add_unnamed_tuple(2 * depth + 1).zero_multi_aff();
    for (int k = 0; k <= statement.depth(); ++k) {
      int first = s;  // of the statements in the same loop
      while (first > 0 && k < statement.depth() && nest.shared_depth(first - 1, s) > k) --first;
      time = time.set_at(2 * k, space.zero_aff_on_domain().add_constant(first));
      if (k == statement.depth()) break;
      time = time.set_at(2 * k + 1, coordinate(space, k).scale(
                                        nest.loops[statement.loops[k]].is_downward ? -1 : 1));
    }
    times = times.unite(time.as_map());
  }
  return times;
}

isl::map between(const Nest& nest, const isl::union_map& pairs, int first, int second) {
  return pairs.extract_map(isl::manage(isl_space_map_from_domain_and_range(
      isl_space_drop_all_params(nest.statements[first].domain.space().release()),
      isl_space_drop_all_params(nest.statements[second].domain.space().release()))));
}

std::vector<Web> webs_of(const Nest& nest, int array, const isl::union_map& flow) {
  std::vector<Web> webs;
  for (int s = 0; s < std::ssize(nest.statements); ++s) {
    if (std::ranges::count(nest.statements[s].accesses, array, &Access::array) == 0) continue;
    Web joined{s};
    std::erase_if(webs, [&](const Web& web) {
      const bool is_linked = std::ranges::any_of(web, [&](int other) {
        return !between(nest, flow, other, s).is_empty() ||
               !between(nest, flow, s, other).is_empty();
      });
      if (is_linked) joined.insert(joined.begin(), web.begin(), web.end());
      return is_linked;
    });
    webs.push_back(joined);
  }
  return webs;
}

/// How many loops the values of a web stay within one iteration of.
int confined_depth(const Nest& nest, const Web& web, const isl::union_map& flow) {
  int depth = nest.statements[web[0]].depth();
  for (const int s : web) depth = std::min(depth, nest.shared_depth(web[0], s));
  for (const int source : web) {
    for (const int sink : web) {
      const isl::map pairs = between(nest, flow, source, sink);
      while (!pairs.is_subset(agreeing(pairs, depth))) --depth;
    }
  }
  return depth;
}

/// By statement, the write with which the last use of a scalar would hand over a private copy.
/// Nothing if that copy might not hold the last value, or could not have a name of its own.
std::optional<std::map<int, Access>> hand_overs_of(const Nest& nest, int array) {
  isl::union_set uses = isl::union_set::empty(nest.ctx());
  isl::union_set with_value = uses;
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (access.array != array) continue;
      if (access.site->written_at == std::string::npos) return std::nullopt;
      uses = uses.unite(access.elements.domain());
      if (access.writes ? access.is_certain : !access.reads_own_value)
        with_value = with_value.unite(access.elements.domain());
    }
  }
  const isl::union_map times = source_times(nest).intersect_domain(uses);
  const isl::union_set last = times.intersect_range(times.range().lexmax()).domain();
  if (!last.is_subset(with_value)) return std::nullopt;

  std::map<int, Access> hand_overs;
  for (int s = 0; s < std::ssize(nest.statements); ++s) {
    const Statement& statement = nest.statements[s];
    const isl::set own = last.extract_set(statement.domain.space()).coalesce();
    if (own.is_empty()) continue;
    const Access& use = *std::ranges::find(statement.accesses, array, &Access::array);
    hand_overs.emplace(
        s, Access{.array = array,
                  .writes = true,
                  .site = use.site,
                  .elements = isl::map::universe(use.elements.space()).intersect_domain(own),
                  .is_hand_over = true});
  }
  return hand_overs;
}

/// Gives the webs of an outer scalar that can be private an array each.
void split_scalar(Nest& nest, int array) {
  const isl::union_flow flow = value_flow(nest, array);
  if (!flow.may_no_source().is_empty()) return;
  const std::optional<std::map<int, Access>> hand_overs =
      is_read_after(*nest.function, nest.span, *nest.arrays[array].root)
          ? hand_overs_of(nest, array)
          : std::map<int, Access>();
  if (!hand_overs) return;
  const isl::union_map pairs = flow.may_dependence();
  for (const Web& web : webs_of(nest, array, pairs)) {
    const int depth = confined_depth(nest, web, pairs);
    if (depth == 0) continue;
    nest.arrays.push_back(nest.arrays[array]);
    nest.arrays.back().private_depth = depth;
    for (const int s : web) {
      for (Access& access : nest.statements[s].accesses) {
        if (access.array == array) access.array = static_cast<int>(nest.arrays.size()) - 1;
      }
      if (!hand_overs->contains(s)) continue;
      Access read = hand_overs->at(s);
      read.array = static_cast<int>(nest.arrays.size()) - 1;
      read.writes = false;
      read.reads_own_value = true;
      nest.statements[s].accesses.insert(nest.statements[s].accesses.end(),
                                         {read, hand_overs->at(s)});
    }
  }
}

bool is_accessed(const Nest& nest, int array) {
  return std::ranges::any_of(nest.statements, [&](const Statement& statement) {
    return std::ranges::count(statement.accesses, array, &Access::array) > 0;
  });
}

/// Statements from different scopes may come to share one.
void rename_clashing(Nest& nest) {
  std::set<std::string> taken = names_in_use(nest);
  std::set<std::string> visible;
  for (const SourceLoop& loop : nest.loops) visible.insert(loop.counter->name);
  for (const auto& [name, parameter] : nest.parameters) visible.insert(name);
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    if (!nest.arrays[a].is_private() && is_accessed(nest, a))
      visible.insert(nest.arrays[a].root->name);
  }
  // The copy of an outer variable may take its type from that name, which no local may then hide.
  std::set<std::string> outer;
  for (const Variable* variable : outer_variables(nest)) {
    if (type_text_of(nest, *variable) != variable->type.name) outer.insert(variable->name);
  }
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    Array& array = nest.arrays[a];
    const bool hides = outer.contains(array.name) && is_declared_in(nest, array.root);
    if (!array.is_private() || (!hides && visible.insert(array.name).second)) continue;
    array.name = *taken.insert(unused_name(array.name, taken)).first;
    for (const Statement& statement : nest.statements) {
      const Syntax* hidden = statement.code->find([&](const Syntax& node) {
        return node.kind == Syntax::Kind::variable && node.variable == array.root &&
               node.written_at == std::string::npos;
      });
      if (!hidden || std::ranges::count(statement.accesses, a, &Access::array) == 0) continue;
      throw Refusal{
          hidden->span.begin,
          fmt::format("a macro names {}, which has two meanings in the nest", array.root->name)};
    }
  }
}

}  // namespace

isl::union_flow value_flow(const Nest& nest, int array) {
  isl::union_map reads = isl::union_map::empty(nest.ctx());
  isl::union_map certain_writes = reads;
  isl::union_map writes = reads;
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (access.array != array || access.reads_own_value) continue;
      isl::union_map& list = access.writes ? writes : reads;
      list = list.unite(access.elements);
      if (access.writes && access.is_certain)
        certain_writes = certain_writes.unite(access.elements);
    }
  }
  return isl::union_access_info(reads)
      .set_must_source(certain_writes)
      .set_may_source(writes)
      .set_schedule_map(source_times(nest))
      .compute_flow();
}

void make_temporaries_private(Nest& nest, const std::map<const Variable*, int>& declared_depths) {
  const int count = static_cast<int>(nest.arrays.size());
  for (int a = 0; a < count; ++a) {
    Array& array = nest.arrays[a];
    if (const auto declared = declared_depths.find(array.root); declared != declared_depths.end()) {
      array.private_depth = declared->second;
    } else if (array.is_written && array.is_variable() && array.type.kind != Type::Kind::record) {
      split_scalar(nest, a);
    }
  }
  rename_clashing(nest);
}

std::set<std::string> names_in_use(const Nest& nest) {
  std::set<std::string> names = nest.unit->macros.names();
  const auto add_words = [&](std::string_view text) { names.merge(names_in(text)); };
  for (const Syntax* code : nest.code) {
    code->walk([&](const Syntax& node) {
      add_words(node.variable ? node.variable->name : node.word);
      add_words(node.type.name);
      if (node.variable) add_words(node.variable->written_type.text);
    });
  }
  for (const Array& array : nest.arrays) add_words(array.name + ' ' + array.holder);
  for (const auto& [text, ignored] : nest.parameters) add_words(text);
  names.merge(texts_of(nest.unit->text->code_in(nest.span)));
  return names;
}

std::string unused_name(const std::string& wish, const std::set<std::string>& taken) {
  std::string name = wish;
  for (int k = 2; taken.contains(name); ++k) name = fmt::format("{}_{}", wish, k);
  return name;
}

}  // namespace treadle::loops
