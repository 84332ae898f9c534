#include "loops/inspect/rows.hpp"

#include <fmt/core.h>

#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kBeforeRanges = R"(__extension__({
    struct tl_range { long tl_begin, tl_end; int tl_is_written; } *tl_ranges = 0;
    long tl_count = 0;
    for (int tl_pass = 0; tl_pass < 2; tl_pass++) {
        if (tl_pass) tl_ranges = (struct tl_range *)__builtin_malloc((2 * tl_count + 1) * sizeof *tl_ranges);
        if (tl_pass && !tl_ranges) break;
        tl_count = 0;
        )";

/// The rows of one table mostly ascend already, so merging runs takes few passes.
constexpr const char* kAfterRanges = R"(
    }
    int tl_apart = tl_ranges != 0;
    struct tl_range *tl_from = tl_ranges, *tl_to = tl_apart ? tl_ranges + tl_count : 0;
    for (long tl_runs = 2; tl_apart && tl_runs > 1;) {
        tl_runs = 0;
        for (long tl_a = 0, tl_k = 0; tl_a < tl_count; tl_a = tl_k, tl_runs++) {
            long tl_middle = tl_a + 1;
            while (tl_middle < tl_count && tl_from[tl_middle - 1].tl_begin <= tl_from[tl_middle].tl_begin) tl_middle++;
            long tl_stop = tl_middle + (tl_middle < tl_count);
            while (tl_stop < tl_count && tl_from[tl_stop - 1].tl_begin <= tl_from[tl_stop].tl_begin) tl_stop++;
            for (long tl_b = tl_middle; tl_k < tl_stop; tl_k++) {
                const int tl_is_a = tl_b == tl_stop || (tl_a < tl_middle && tl_from[tl_a].tl_begin <= tl_from[tl_b].tl_begin);
                tl_to[tl_k] = tl_from[tl_is_a ? tl_a++ : tl_b++];
            }
        }
        struct tl_range *const tl_sorted = tl_to;
        tl_to = tl_from, tl_from = tl_sorted;
    }
    for (long tl_k = 0, tl_touched = 0, tl_written = 0; tl_apart && tl_k < tl_count; tl_k++) {
        const struct tl_range tl_next = tl_from[tl_k];
        if (tl_next.tl_begin >= tl_next.tl_end) continue;
        tl_apart = tl_next.tl_begin >= (tl_next.tl_is_written ? tl_touched : tl_written);
        tl_touched = TL_MAX(tl_touched, tl_next.tl_end);
        if (tl_next.tl_is_written) tl_written = tl_next.tl_end;
    }
    __builtin_free(tl_ranges);
    tl_apart;
}))";

std::string row_counter(int depth) {
  return fmt::format("tl_row{}", depth);
}

/// Of an element of a table, or of the table itself, with the first `depth` counters.
std::string text_of(const Nest& nest, const Array& array, int depth) {
  int first = 0;
  std::string text = array.name;
  if (array.has_rows()) {
    first = nest.arrays[array.table].rank;
    text = text_of(nest, nest.arrays[array.table], first) + array.pointer_member;
  }
  for (int k = first; k < depth; ++k) text += '[' + row_counter(k) + ']';
  return text;
}

}  // namespace

std::vector<Reach> box_of_rows(const Nest& nest, int rows, const isl::set& known) {
  const isl::set elements = nest.footprint(rows).intersect_params(known);
  const Expressions expressions(nest);
  std::vector<Reach> box(nest.arrays[nest.arrays[rows].table].rank);
  for (int k = 0; k < std::ssize(box); ++k) {
    box[k] = {expressions.sum(least(elements, k), known).operand(),
              (expressions.sum(greatest(elements, k), known) + 1).operand()};
  }
  return box;
}

Lines ranges_of_rows(const Nest& nest, int rows, const isl::set& known,
                     const std::vector<Reach>& box) {
  const Array& array = nest.arrays[rows];
  const int depth = static_cast<int>(box.size());
  Expressions expressions(nest);
  isl::set columns = nest.footprint(rows);
  for (int k = 0; k < depth; ++k) {
    expressions.iterators.emplace(counter_parameter(k), Sum(row_counter(k)));
    const isl::pw_aff counter = parameter(nest.ctx(), counter_parameter(k));
    columns = columns.intersect(
        isl::pw_aff(coordinate(columns.space(), k)).eq_set(counter.insert_domain(columns.space())));
  }
  const isl::set used = columns.params().coalesce();
  const std::string row = text_of(nest, array, depth);
  std::string bounds = fmt::format("{0}.data(), {0}.data() + {0}.size()", row);
  if (array.type.container == Type::Container::none) {
    const auto at = [&](const isl::pw_aff& column, int past) {
      return row + " + " + (expressions.sum(column, known.intersect(used)) + past).operand();
    };
    bounds = at(least(columns, depth), 0) + ", " + at(greatest(columns, depth), 1);
  }
  Lines lines = governed(fmt::format("if ({})", expressions.condition(used, known)),
                         {fmt::format("TL_ADD_RANGE({}, {:d});", bounds, array.is_written)});
  for (int k = depth; k-- > 0;) {
    lines = governed(fmt::format("for (long {0} = {1}; {0} < {2}; {0}++)", row_counter(k),
                                 box[k].begin, box[k].end),
                     lines);
  }
  return lines;
}

std::string check_of_ranges(const Lines& ranges) {
  return kBeforeRanges + joined(ranges, "        ", "\n") + kAfterRanges;
}

}  // namespace treadle::loops
