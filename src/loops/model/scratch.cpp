#include "loops/model/scratch.hpp"

#include <algorithm>

#include "loops/c/liveness.hpp"

namespace treadle::loops {
namespace {

bool fills(const Reference& write, const std::string& field) {
  return write.writes && write.doubt.empty() && write.fills_part &&
         (field + '.').starts_with(write.part + '.');
}

isl::set up_to_depth(isl::set elements, int depth, const Reference& reference) {
  for (int k = depth; k <= std::ssize(reference.loops); ++k)
    elements = elements.project_out_param(counter_id(elements.ctx(), k));
  return elements;
}

/// What a write has filled in the iterations of an inner loop that come before the present one.
isl::set in_earlier_iterations(const Reference& write, int loop) {
  const isl::ctx ctx = write.where.ctx();
  const isl::id other_id = counter_id(ctx, static_cast<int>(write.loops.size()) + 1);
  const isl::pw_aff own = parameter(ctx, counter_parameter(loop + 1));
  const isl::pw_aff other = parameter(ctx, other_id.name());
  return up_to_depth(elements_of(write), loop + 2, write)
      .intersect_params(write.loops[loop].is_downward ? own.gt_set(other) : own.lt_set(other))
      .project_out_param(counter_id(ctx, loop + 1))
      .intersect_params(own.eq_set(other))
      .project_out_param(other_id);
}

/// Whether the same instance has certainly written a field of each element that `read` may touch.
bool is_filled_before(const Reference& read, const std::string& field,
                      const std::vector<Reference>& references) {
  isl::set rest = elements_of(read);
  for (const Reference& write : references) {
    const bool happens_too =
        std::ranges::mismatch(write.doubts, read.doubts).in1 == write.doubts.end();
    if (write.array != read.array || !fills(write, field) || !happens_too) continue;
    const int shared =
        static_cast<int>(std::ranges::mismatch(write.loops, read.loops).in1 - write.loops.begin());
    if (&write < &read) rest = rest.subtract(up_to_depth(elements_of(write), shared + 1, write));
    for (int loop = write.doubts.empty() ? 0 : write.doubts.back().loops; loop < shared; ++loop)
      rest = rest.subtract(in_earlier_iterations(write, loop));
  }
  return rest.is_empty();
}

/// Whether the last iteration certainly writes a field of each element of which any may.
bool is_filled_last(const Nest& nest, int array, const std::string& field,
                    const std::vector<Reference>& references) {
  const SourceLoop& loop = nest.loops[0];
  const isl::set last = (loop.is_downward ? loop.iterations.lexmin() : loop.iterations.lexmax())
                            .bind(counters_tuple(nest.ctx(), 1, "iteration"));
  isl::set rest = isl::set::empty(nest.footprint(array).space());
  isl::set filled = rest;
  for (const Reference& write : references) {
    if (write.array != array || !write.writes || !parts_overlap(write.part, field)) continue;
    rest = rest.unite(within_depth(elements_of(write), 0));
    if (write.doubts.empty() && fills(write, field))
      filled = filled.unite(within_depth(elements_of(write).intersect_params(last), 0));
  }
  return rest.intersect_params(nest.assumed).is_subset(filled);
}

Array::Scratch kind_of(const Nest& nest, int a, const std::vector<Reference>& references) {
  const Array& array = nest.arrays[a];
  std::vector<Field> fields(1);
  if (array.element.kind == Type::Kind::record)
    fields = nest.unit->layouts.at(array.element.identity);
  bool is_read = false;
  for (const Reference& read : references) {
    if (read.array != a || read.writes) continue;
    is_read = true;
    for (const Field& field : fields) {
      if (parts_overlap(read.part, field.path) && !is_filled_before(read, field.path, references))
        return Array::Scratch::no;
    }
  }
  if (!is_read) return Array::Scratch::no;
  const bool is_dead = array.rank == 0 ? !is_read_after(*nest.function, nest.span, *array.root)
                                       : serves_only(*nest.function, nest.span, *array.root);
  if (is_dead && array.path.empty()) return Array::Scratch::dead;
  const auto is_left = [&](const Field& field) {
    return is_filled_last(nest, a, field.path, references);
  };
  return std::ranges::all_of(fields, is_left) ? Array::Scratch::live : Array::Scratch::no;
}

/// Whether the statement's own text leads to each access, and so would lead to a copy.
bool can_be_copied(const Nest& nest, const Array& array) {
  if (!array.element.is_simple) return false;
  if (!array.fits_the_stack()) return !array.mentions.empty() && array.is_bounded;
  return !nest.statements[0].code->has([&](const Syntax& call) {
    return call.callee && call.callee->body.has_deep(
                              [&](const Syntax& node) { return node.variable == array.root; });
  });
}

}  // namespace

void find_scratch_arrays(Nest& nest, const std::vector<Reference>& references) {
  const auto leaves_a_pointer = [&](const Access& access) {
    const Array& array = nest.arrays[access.array];
    return access.writes && array.element.is_address() && !array.is_private();
  };
  if (std::ranges::any_of(nest.statements[0].accesses, leaves_a_pointer)) return;
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    Array& array = nest.arrays[a];
    if (array.is_written && !array.is_private() && !nest.footprint(a).is_empty() &&
        can_be_copied(nest, array))
      array.scratch = kind_of(nest, a, references);
  }
}

}  // namespace treadle::loops
