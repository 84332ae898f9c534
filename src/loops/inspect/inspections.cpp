#include "loops/inspect/inspections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "loops/emit/size_tests.hpp"
#include "loops/inspect/inspector.hpp"
#include "loops/inspect/rows.hpp"
#include "loops/plan/tuning.hpp"
#include "loops/plan/work.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kHasThreads = R"(__extension__({{
    int tl_threads = 0;
    #pragma omp parallel reduction(+ : tl_threads)
    tl_threads++;
    tl_threads >= {};
}}))";

bool has_known_length(const Array& array) {
  return array.is_bounded || !array.length().empty() ||
         array.type.container != Type::Container::none;
}

/// Whether the original certainly reads the pointer to each row that it may touch.
bool reads_all_pointers(const Nest& nest, int rows, const isl::set& known) {
  const Array& array = nest.arrays[rows];
  const int rank = nest.arrays[array.table].rank;
  isl::set rest = isl::manage(
      isl_set_project_out(nest.footprint(rows).release(), isl_dim_set, rank, array.rank - rank));
  for (const Statement& statement : nest.statements) {
    for (const Access& access : statement.accesses) {
      if (access.array == array.table && access.is_reached &&
          parts_overlap(access.part, array.pointer_member))
        rest = rest.subtract(access.elements.range());
    }
  }
  return rest.intersect_params(known).is_empty();
}

class InspectionPlanner {
 public:
  InspectionPlanner(const Nest& nest, Guard& guard) : nest_(nest), guard_(guard) {}

  void plan(const Node& schedule) {
    for (const auto& [first, second] : guard_.apart) add_pair(first, second);
    for (const auto& [a, ignored] : guard_.reaches) {
      if (!has_known_length(nest_.arrays[a])) wanted_.try_emplace(a, Purpose::reach);
    }
    schedule.for_each_loop([&](const Node& node) {
      for (const int a : node.loop.freedom.stretched) wanted_[a] = Purpose::stretches;
    });
    if (!wanted_.empty()) inspect();
    for (auto& [a, reach] : guard_.reaches) reach = reach_at_run_time(a);
    for (const auto& [first, second] : plain_pairs_)
      guard_.inspections.push_back(
          fmt::format("TL_APART({}, {})", bytes_of(first), bytes_of(second)));
    if (!among_rows_.empty()) check_rows();
    describe();
  }

 private:
  bool is_enumerated(int a) const { return nest_.arrays[a].has_rows() && !wanted_.contains(a); }

  void add_pair(int first, int second) {
    if (!needs_inspection(nest_.arrays[first]) && !needs_inspection(nest_.arrays[second])) return;
    for (const int a : {first, second}) {
      if (nest_.arrays[a].has_rows()) {
        add_rows(a);
      } else if (needs_inspection(nest_.arrays[a])) {
        wanted_.try_emplace(a, Purpose::reach);
      }
      if (nest_.arrays[a].is_written) written_.insert(nest_.arrays[a].name);
    }
    if (is_enumerated(first) || is_enumerated(second)) {
      among_rows_.insert({first, second});
    } else {
      plain_pairs_.emplace_back(first, second);
    }
  }

  /// Rows that cannot be listed count as all the memory from the first to the last.
  void add_rows(int a) {
    const Array& array = nest_.arrays[a];
    const Array& table = nest_.arrays[array.table];
    if (has_known_length(array) && reads_all_pointers(nest_, a, guard_.known)) return;
    if (has_known_length(array) && table.rank == 1) {
      if (table.length().empty()) wanted_[array.table] = Purpose::exact_reach;
      doubtful_tables_.insert(array.table);
    } else if (!array.is_written) {
      wanted_.try_emplace(a, Purpose::reach);
    } else {
      throw Refusal{nest_.span.begin,
                    fmt::format("data decide which memory behind {} is written, so its rows cannot "
                                "be shown to be apart; keep them in one array",
                                table.name)};
    }
  }

  void inspect() try {
    const Inspector inspector = inspector_for(nest_, wanted_, guard_);
    extents_ = inspector.extents;
    guard_.variables = inspector.variables;
    guard_.inspections.push_back(inspector.check);
    if (!inspector.is_costly) return;
    guard_.repays_inspections.push_back(
        fmt::format(kHasThreads, tuning::kThreadsForACostlyInspection));
    guard_.findings.push_back(
        fmt::format("there are {} threads or more", tuning::kThreadsForACostlyInspection));
  } catch (Refusal& refusal) {
    Names names;
    for (const auto& [a, ignored] : wanted_) names.insert(nest_.arrays[a].name);
    refusal.reason = fmt::format(
        "how far the loop reaches into {} cannot be found before it runs, as {}; {}",
        fmt::join(names, " and "), refusal.reason,
        written_.empty()
            ? "test the subscript against both ends, in an integer variable"
            : fmt::format("reach {} through a `restrict` pointer", fmt::join(written_, " and ")));
    throw;
  }

  std::string bytes_of(int a) const {
    const auto found = extents_.find(a);
    return found == extents_.end() ? bounds_of(nest_, a, guard_.known)
                                   : found->second.begin + ", " + found->second.end;
  }

  Reach reach_at_run_time(int a) {
    const Array& array = nest_.arrays[a];
    const auto found = extents_.find(a);
    if (found == extents_.end()) {
      const bool is_modelled = array.is_bounded && !doubtful_tables_.contains(a);
      return is_modelled ? reach_of(nest_, a, guard_.known) : Reach{"0", array.length()};
    }
    const auto [begin, end] = found->second;
    guard_.inspections.push_back(begin + " < " + end);
    const auto index_of = [&](const std::string& address) {
      return fmt::format("TL_FLOOR({} - (long){}, (long)sizeof {}[0])", address, array.address(),
                         array.name);
    };
    return {index_of(begin), '(' + index_of(end + " - 1") + " + 1)"};
  }

  void check_rows() {
    Lines ranges;
    std::string rows = "0";
    for (const int a : among_rows_) {
      const Array& array = nest_.arrays[a];
      if (!is_enumerated(a)) {
        ranges.push_back(fmt::format("TL_ADD_RANGE({}, {:d});", bytes_of(a), array.is_written));
      } else if (doubtful_tables_.contains(array.table)) {
        ranges += ranges_of_rows(nest_, a, guard_.known, {reach_at_run_time(array.table)});
      } else {
        const std::vector<Reach> box = box_of_rows(nest_, a, guard_.known);
        ranges += ranges_of_rows(nest_, a, guard_.known, box);
        rows += " + 1.0";
        for (const auto& [begin, end] : box) rows += fmt::format(" * ({} - {})", end, begin);
      }
    }
    guard_.inspections.push_back(check_of_ranges(ranges));
    std::vector<std::string> work(nest_.statements.size());
    for (int s = 0; s < std::ssize(work); ++s)
      work[s] =
          product_of(Expressions(nest_), extents_of(nest_, s, nest_.statements[s].domain, {}));
    guard_.repays_inspections.push_back(
        fmt::format("{} >= {} * ({})", fmt::join(work, " + "), tuning::kWorkForARow, rows));
  }

  void describe() {
    Names reached;
    for (const auto& [a, purpose] : wanted_) {
      const std::string& name = nest_.arrays[a].name;
      if (purpose == Purpose::stretches) {
        guard_.findings.push_back("each iteration has its own stretch of " + name);
      } else if (!written_.contains(name)) {
        reached.insert(name);
      }
    }
    if (!among_rows_.empty()) guard_.findings.emplace_back("no row overlaps a written one");
    if (reached.empty() || plain_pairs_.empty()) return;
    guard_.findings.push_back(
        fmt::format("no index into {} leads to {} (`restrict` there would spare that pass)",
                    fmt::join(reached, ", "), fmt::join(written_, " or ")));
  }

  const Nest& nest_;
  Guard& guard_;
  std::map<int, Purpose> wanted_;
  std::map<int, Reach> extents_;
  std::vector<std::pair<int, int>> plain_pairs_;
  std::set<int> among_rows_;
  std::set<int> doubtful_tables_;
  Names written_;
};

}  // namespace

bool needs_inspection(const Array& array) {
  return array.has_rows() || !has_known_length(array);
}

void add_inspections(const Nest& nest, const Node& schedule, Guard& guard) {
  InspectionPlanner(nest, guard).plan(schedule);
}

}  // namespace treadle::loops
