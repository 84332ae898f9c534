#include "loops/inspect/inspector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kNoBegin = "__LONG_MAX__";

std::string cleared(const Note& note) {
  if (note.type == "unsigned") return fmt::format("{} = ~0u, {} = 0;", note.least, note.most);
  return fmt::format("{0} = {2}, {1} = -{2} - 1;", note.least, note.most,
                     note.type == "int" ? "__INT_MAX__" : "__LONG_MAX__");
}

/// Widens the bytes `into` by those of a note.
Lines folded(const Nest& nest, const Note& note, const Reach& into) {
  Reach bytes{note.least, note.most};
  if (note.is_of_subscripts) {
    const std::string first = nest.arrays[note.array].address();
    bytes = {fmt::format("(long)({} + {})", first, note.least),
             fmt::format("(long)({} + {} + 1)", first, note.most)};
  }
  return braced(fmt::format("if ({} <= {})", note.least, note.most),
                {fmt::format("{0} = TL_MIN({0}, {1});", into.begin, bytes.begin),
                 fmt::format("{0} = TL_MAX({0}, {1});", into.end, bytes.end)});
}

/// Threads take blocks of iterations. Stretches must ascend within each, and from each to the next.
class InspectorWriter {
 public:
  InspectorWriter(const Nest& nest, const std::map<int, Purpose>& wanted)
      : nest_(nest), slice_(slice_of(nest, wanted)) {
    for (const auto& [a, purpose] : wanted) {
      const std::string stem = fmt::format("tl_{}{}", nest.arrays[a].stem(), a);
      const Reach& extent = result_.extents[a] = {stem + "_begin", stem + "_end"};
      result_.variables.push_back(
          fmt::format("long {} = {}, {} = 0;", extent.begin, kNoBegin, extent.end));
      if (purpose == Purpose::stretches) {
        add_stretches(a, stem);
      } else {
        clauses_ +=
            fmt::format(" reduction(min : {}) reduction(max : {})", extent.begin, extent.end);
      }
    }
    for (const Note& note : slice_.notes) {
      before_block_.push_back(note.type + ' ' + cleared(note));
      if (wanted.at(note.array) != Purpose::stretches)
        after_block_ += folded(nest, note, result_.extents.at(note.array));
    }
  }

  Inspector write(const Sum& first, const Sum& last) {
    const std::int64_t step = std::abs(nest_.loops[0].step);
    Lines iteration{
        fmt::format("const {0} {1} = ({0})({2} + {3} * tl_step);",
                    nest_.loops[0].counter->type.canonical, slice_.counter, first.operand(), step),
        fmt::format("(void){};", slice_.counter)};
    (iteration += slice_.body) += after_iteration_;
    Lines block = before_block_;
    block += slice_.variables;
    block += {"const long tl_stop = TL_MIN(tl_steps, (tl_block + 1) * tl_length);"};
    block += braced(
        "for (long tl_step = tl_block * tl_length; tl_passes && tl_step < tl_stop; tl_step++)",
        iteration);
    (block += slice_.after_block) += after_block_;

    Lines all{fmt::format("const long tl_steps = {} / {} + 1, tl_length = tl_steps / {} + 1;",
                          (last - first).operand(), step, tuning::kChunks),
              "int tl_passes = 1;"};
    // The loop itself might then round its subscripts in another way.
    if (slice_.has_floating_point) all += {"#ifdef __FAST_MATH__", "tl_passes = 0;", "#endif"};
    if (names_in(joined(slice_.body, "", " ")).contains("tl_asserts"))
      all += {"#ifdef NDEBUG", "const int tl_asserts = 0;", "#else", "const int tl_asserts = 1;",
              "#endif"};
    all += before_all_;
    all += {"#pragma omp parallel for schedule(guided) reduction(& : tl_passes)" + clauses_};
    all += braced(over_blocks(), block);
    (all += after_all_) += {"tl_passes;"};
    result_.is_costly = slice_.is_most_of_the_work;
    result_.check = "__extension__(" + joined(braced("", all), "", "\n") + ')';
    return result_;
  }

 private:
  static std::string over_blocks() {
    return fmt::format("for (long tl_block = 0; tl_block < {}; tl_block++)", tuning::kChunks);
  }

  /// Adds the bytes `next` to those `so_far`, which must all lie before them.
  static Lines appended(const Reach& next, const Reach& so_far) {
    return braced(fmt::format("if ({} < {})", next.begin, next.end),
                  {fmt::format("tl_passes &= {} <= {};", so_far.end, next.begin),
                   fmt::format("{0} = TL_MIN({0}, {1});", so_far.begin, next.begin),
                   fmt::format("{} = {};", so_far.end, next.end)});
  }

  void add_stretches(int a, const std::string& stem) {
    const Reach of_iteration{stem + "_from", stem + "_to"};
    const Reach of_block{stem + "_low", stem + "_high"};
    const Reach stored{stem + "_lows[tl_block]", stem + "_highs[tl_block]"};
    const auto declaration = [](const Reach& bytes) {
      return fmt::format("long {} = {}, {} = 0;", bytes.begin, kNoBegin, bytes.end);
    };
    before_all_ += {fmt::format("long {0}_lows[{1}], {0}_highs[{1}];", stem, tuning::kChunks)};
    before_block_ += {declaration(of_block)};
    after_iteration_ += {declaration(of_iteration)};
    for (const Note& note : slice_.notes) {
      if (note.array == a)
        (after_iteration_ += folded(nest_, note, of_iteration)) += {cleared(note)};
    }
    after_iteration_ += appended(of_iteration, of_block);
    after_block_ +=
        {fmt::format("{} = {}, {} = {};", stored.begin, of_block.begin, stored.end, of_block.end)};
    after_all_ += braced(over_blocks(), appended(stored, result_.extents.at(a)));
  }

  const Nest& nest_;
  Slice slice_;
  Inspector result_;
  std::string clauses_;
  Lines before_all_;
  Lines before_block_;
  Lines after_iteration_;
  Lines after_block_;
  Lines after_all_;
};

}  // namespace

Inspector inspector_for(const Nest& nest, const std::map<int, Purpose>& wanted, Guard& guard) {
  if (nest.code.size() != 1 || nest.code[0] != nest.loops[0].code)
    throw Refusal{nest.span.begin, "the nest is more than one loop"};
  const isl::set& iterations = nest.loops[0].iterations;
  require(nest, iterations.params(), guard);
  const Expressions expressions(nest);
  return InspectorWriter(nest, wanted)
      .write(expressions.sum(least(iterations, 0), guard.known),
             expressions.sum(greatest(iterations, 0), guard.known));
}

}  // namespace treadle::loops
