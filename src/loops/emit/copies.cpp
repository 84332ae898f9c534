#include "loops/emit/copies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/emit/contests.hpp"
#include "loops/emit/pragmas.hpp"
#include "loops/emit/size_tests.hpp"
#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

/// In bytes. It suits any element, and keeps the copies out of each other's cache lines.
constexpr int kAlignment = 128;

struct ArrayCopy {
  const Array* array = nullptr;
  Reach reach;
  std::string op;      // with which it is added to the array; empty for scratch space
  std::string offset;  // a variable: where it lies among the copies of one thread
  std::string pointer;
};

class CopyPrinter {
 public:
  CopyPrinter(Scope scope, Counting counting, const Guard& guard)
      : scope_(std::move(scope)), counting_(std::move(counting)) {
    const std::vector<Reduction>& reductions = scope_.loop().freedom.reductions;
    for (const int a : arrays_with_copies(*scope_.nest, scope_.loop())) {
      const Array& array = scope_.nest->arrays[a];
      const auto reduction = std::ranges::find(reductions, a, &Reduction::array);
      copies_.push_back({&array, guard.reaches.at(a),
                         reduction == reductions.end() ? "" : reduction->op,
                         scope_.declare(array.stem() + "_offset"), scope_.declare(array.stem())});
      for (const Syntax* mention : array.mentions)
        scope_.replacements[mention] = copies_.back().pointer;
    }
    scope_.has_threads = true;
  }

  Lines print(bool is_thrifty, const std::function<Lines(const Scope&)>& print_body) const {
    Lines body;
    for (const ArrayCopy& copy : copies_) body.push_back(declaration_of(copy));
    Lines team{fmt::format("long {};", part_), "#pragma omp atomic capture",
               fmt::format("{} = {}++;", part_, next_part_),
               shared_loop_pragma(*scope_.nest, scope_.loop(), counting_)};
    team += braced(counting_.header(), body += print_body(scope_));

    Lines lines = allocation(is_thrifty);
    lines += {fmt::format("#pragma omp parallel num_threads({})", parts_)};
    lines += braced("", contests_.around_share(team));
    for (const ArrayCopy& copy : copies_) {
      if (!copy.op.empty()) lines += addition_of(copy);
    }
    lines += {fmt::format("__builtin_free({});", memory_)};
    return braced("", contests_.around_all(lines));
  }

 private:
  static std::string bytes_of(const ArrayCopy& copy) {
    return fmt::format("({} - {}) * (long)sizeof {}[0]", copy.reach.end, copy.reach.begin,
                       copy.array->name);
  }

  Lines allocation(bool is_thrifty) const {
    Lines lines{fmt::format("long {} = 0, {} = 0, {} = 0;", parts_, next_part_, bytes_),
                fmt::format("#pragma omp parallel reduction(+ : {})", parts_), parts_ + "++;"};
    for (const ArrayCopy& copy : copies_) {
      lines += {fmt::format("const long {} = {};", copy.offset, bytes_),
                fmt::format("{0} += ({1} / {2} + 1) * {2};", bytes_, bytes_of(copy), kAlignment)};
    }
    if (const Loop& loop = scope_.loop(); is_thrifty && !loop.extents.empty()) {
      lines += {fmt::format("{0} = (long)TL_MIN({0}, 1 + {1} * {2} / {3});", parts_,
                            product_of(scope_.expressions, loop.extents),
                            tuning::kCopiedBytesForAnInstance, bytes_)};
    }
    return lines +=
           {fmt::format("char *const {0} = {1} > 1 ? (char *)__builtin_calloc({1} + 1, {2}) : 0;",
                        memory_, parts_, bytes_),
            fmt::format("if (!{}) {} = 1;", memory_, parts_)};
  }

  std::string address_of(const ArrayCopy& copy, const std::string& part) const {
    return fmt::format("({0} + (-(long){0} & {1}) + {2} * {3} + {4})", memory_, kAlignment - 1,
                       part, bytes_, copy.offset);
  }

  /// One thread adds into the array itself. The last iteration leaves its scratch values there.
  std::string declaration_of(const ArrayCopy& copy) const {
    const Counting backwards = counting_.reversed();
    std::string is_original = part_ + " == 0";
    if (copy.array->scratch == Array::Scratch::live)
      is_original =
          fmt::format("{} == 1 || {} == {}", parts_, counting_.name, backwards.first.alone());
    return fmt::format(
        "__typeof__(&{0}[0]) const {1} = {2} ? {3} : (__typeof__(&{0}[0])){4} - {5};",
        copy.array->name, copy.pointer, is_original, copy.array->address(), address_of(copy, part_),
        copy.reach.begin);
  }

  /// An element that no thread has changed need not exist.
  Lines addition_of(const ArrayCopy& copy) const {
    std::string element = copy.array->name;
    for (int k = 0; k < copy.array->rank - std::ssize(copy.array->row_lengths); ++k)
      element += "[0]";
    const std::string type = "__typeof__(" + element + ')';
    const std::string at = counting_.name;
    const Lines add{fmt::format("const {0} {1} = (({0} *){2})[{3}];", type, copy.pointer,
                                address_of(copy, part_), at),
                    fmt::format("if ({0} != 0) (({1} *)({2} + {3}))[{4}] {5}= {0};", copy.pointer,
                                type, copy.array->address(), copy.reach.begin, at, copy.op)};
    Lines lines{
        fmt::format("#pragma omp parallel for schedule(static) if (parallel : {} * {} >= {})",
                    parts_, bytes_, 8 * tuning::kWorkForThreads)};
    lines +=
        governed(fmt::format("for (long {0} = 0; {0} < {1} / (long)sizeof {2}; {0}++)", at,
                             bytes_of(copy), element),
                 braced(fmt::format("for (long {0} = 1; {0} < {1}; {0}++)", part_, parts_), add));
    return braced(fmt::format("if ({} > 1)", parts_), lines);
  }

  Scope scope_;
  Counting counting_;
  ContestPrinter contests_{scope_, counting_};
  std::vector<ArrayCopy> copies_;
  std::string parts_ = scope_.declare("threads");
  std::string part_ = scope_.declare("thread");
  std::string next_part_ = scope_.declare("next_thread");
  std::string bytes_ = scope_.declare("thread_bytes");
  std::string memory_ = scope_.declare("copies");
};

}  // namespace

std::vector<int> arrays_with_copies(const Nest& nest, const Loop& loop) {
  std::vector<int> arrays;
  for (const int a : loop.freedom.scratch) {
    if (!nest.arrays[a].fits_the_stack()) arrays.push_back(a);
  }
  for (const Reduction& reduction : loop.freedom.reductions) {
    if (reduction.has_copies) arrays.push_back(reduction.array);
  }
  return arrays;
}

Lines print_with_copies(Scope scope, const Counting& counting, const Guard& guard, bool is_thrifty,
                        const std::function<Lines(const Scope&)>& print_body) {
  return CopyPrinter(std::move(scope), counting, guard).print(is_thrifty, print_body);
}

}  // namespace treadle::loops
