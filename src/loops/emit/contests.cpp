#include "loops/emit/contests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/c/spelling.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kNever = "-__LONG_MAX__";

std::string type_of_target(const Nest& nest, const Access& target) {
  const Array& array = nest.arrays[target.array];
  if (array.is_variable()) return type_text_of(nest, *array.root);
  return type_text_of(nest, target.site->type, std::string(nest.unit->source[target.site->span]));
}

/// Whether all store one integer. Then the time does not matter, which suits vector lanes.
bool is_flag(const Contest& contest) {
  const Selection& first = *contest.entries[0].selection;
  return !first.has_key() && first.value->bare().value.has_value() &&
         std::ranges::all_of(contest.entries, [&](const Contest::Entry& entry) {
           return is_same_code(*entry.selection->value, *first.value);
         });
}

/// What the user's test compares, for this value of the key.
std::string rank_of(const Nest& nest, const Contest::Entry& entry, const std::string& key) {
  StatementText text{nest, *entry.statement};
  for (const int read : entry.selection->key_reads)
    text.replacements[entry.statement->accesses[read].site] = key;
  return text.part(*entry.selection->incumbent);
}

/// One thread at a time.
Lines locked(const std::string& condition, const Lines& stores) {
  Lines lines{"#pragma omp critical(tl_selection)"};
  return lines += braced(fmt::format("if ({})", condition), stores);
}

}  // namespace

ContestPrinter::ContestPrinter(Scope& scope, const Counting& counting) {
  const Sum now = Sum(counting.name) * counting.sign();
  for (const Contest& contest : scope.loop().freedom.contests)
    add(contest, scope, is_flag(contest) ? "0" : now.text());
}

void ContestPrinter::add(const Contest& contest, Scope& scope, const std::string& now) {
  const Nest& nest = *scope.nest;
  const Contest::Entry& first = contest.entries[0];
  const bool has_key = first.selection->has_key();
  const std::string stem = nest.arrays[contest.arrays[0]].stem();
  const std::string when = scope.declare(stem + "_when");
  const Times times{when, scope.declare("own_" + when)};
  shared_.push_back(fmt::format("long {} = {};", times.winner, kNever));
  own_.push_back(fmt::format("long {} = {};", times.own, kNever));
  std::string mark = fmt::format("{} = {}", times.own, now);
  if (has_key) mark = "TL_SELDOM(" + mark + ')';

  Lines stores{fmt::format("{} = {};", times.winner, times.own)};
  std::vector<std::string> copies;
  for (std::size_t k = 0; k < contest.arrays.size(); ++k) {
    const std::string place = StatementText{nest, *first.statement}.part(*first.target(k).site);
    const std::string type = type_of_target(nest, first.target(k));
    const std::string own =
        copies.emplace_back(scope.declare("own_" + nest.arrays[contest.arrays[k]].stem()));
    std::string start = fmt::format("({})0", type);
    if (has_key && k == 0) {
      start = scope.declare("first_" + stem);
      shared_.push_back(fmt::format("const {} = {};", declaration_of(type, start), place));
    }
    own_.push_back(fmt::format("{} = {};", declaration_of(type, own), start));
    stores.push_back(fmt::format("{} = {};", place, own));
    for (const Contest::Entry& entry : contest.entries) {
      // A target begins its statement, so the mark can go before it with a comma.
      scope.replacements[entry.target(k).site] = k == 0 ? fmt::format("{}, {}", mark, own) : own;
      for (const int read : entry.selection->key_reads)
        scope.replacements.try_emplace(entry.statement->accesses[read].site, own);
    }
  }
  merge_ += has_key ? merge_by_rank(first, scope, times, copies[0], stores)
                    : locked(times.is_later(), stores);
}

/// The rank is found outside the lock, which a function that it calls may take too.
Lines ContestPrinter::merge_by_rank(const Contest::Entry& entry, Scope& scope, const Times& times,
                                    const std::string& key, Lines stores) {
  const Nest& nest = *scope.nest;
  const Syntax& incumbent = *entry.selection->incumbent;
  const std::string rank = scope.declare(nest.arrays[entry.target(0).array].stem() + "_rank");
  const std::string own_rank = scope.declare("own_" + rank);
  const std::string example = StatementText{nest, *entry.statement}.part(incumbent);
  const std::string type = type_text_of(nest, incumbent.type, '+' + as_operand(example));
  shared_.push_back(fmt::format("{} = ({})0;", declaration_of(type, rank), type));

  const std::string wins =
      fmt::format("{0} == {1} || ({2} ? {3} {4} {5} : !({5} {4} {3}))", times.winner, kNever,
                  times.is_later(), own_rank, entry.selection->order, rank);
  Lines merge = lines_of(
      fmt::format("const {} = {};", declaration_of(type, own_rank), rank_of(nest, entry, key)), "");
  merge += locked(wins, stores += {fmt::format("{} = {};", rank, own_rank)});
  return braced(fmt::format("if ({} != {})", times.own, kNever), merge);
}

Lines ContestPrinter::around_all(const Lines& lines) const {
  Lines all = shared_;
  return shared_.empty() ? lines : braced("", all += lines);
}

Lines ContestPrinter::around_share(const Lines& lines) const {
  Lines all = own_;
  return (all += lines) += merge_;
}

/// A key that rounds would turn near ties into ties, and change the winner.
std::vector<std::string> checks_of_keys(const Nest& nest, const Loop& loop) {
  std::vector<std::string> checks;
  for (const Contest& contest : loop.freedom.contests) {
    const Access& key = contest.entries[0].target(0);
    Names rivals = nest.premises.floating_types;
    if (rivals.empty() || !contest.entries[0].selection->has_key() || key.site->type.is_integer())
      continue;
    rivals.insert(key.site->type.canonical);
    for (const std::string& type : rivals)
      checks.push_back(fmt::format("sizeof({}) >= sizeof({})", type_of_target(nest, key), type));
  }
  return checks;
}

}  // namespace treadle::loops
