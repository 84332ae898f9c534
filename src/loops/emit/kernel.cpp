#include "loops/emit/kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace treadle::loops {
namespace {

class KernelPrinter {
 public:
  KernelPrinter(Scope scope, const Counting& counting, const isl::ast_node& call)
      : scope_(std::move(scope)), at_start_(scope_), counting_(counting), call_(call) {
    at_start_.replace_counter(counting, counting.first);
  }

  Lines print(bool is_reversed) {
    Lines statements;
    for (const Copy& copy : scope_.copies) statements += print_copy(copy);
    Lines body = loads_;
    (body += statements) += stores_;

    const Loop& loop = scope_.loop();
    Lines lines = before_;
    if (loop.is_vector && !is_reversed) {
      const std::vector<Reduction>& reductions = loop.freedom.reductions;
      lines.push_back(reductions.empty() ? "#pragma omp simd"
                                         : fmt::format("#pragma omp simd reduction({} : {})",
                                                       reductions[0].op, fmt::join(sums_, ", ")));
    }
    lines +=
        governed((loop.is_vector && is_reversed ? counting_.reversed() : counting_).header(), body);
    // A loop without iterations must touch nothing.
    const Sum length = (counting_.last - counting_.first) * counting_.step;
    const bool is_entered = length.is_constant() && length.constant() >= 0;
    return before_.empty()
               ? lines
               : braced(is_entered ? "" : fmt::format("if ({})", counting_.is_entered()),
                        lines += after_);
  }

 private:
  Lines print_copy(const Copy& copy) {
    StatementText text = scope_.text_of(call_, copy);
    const std::vector<Access>& accesses = text.statement.accesses;
    const Access& target = *std::ranges::find_if(accesses, &Access::writes);
    for (const Access& access : accesses) {
      const auto is_same_element = [&](const Access& other) {
        return access.array == other.array && access.elements.is_equal(other.elements);
      };
      if (is_same_element(target)) {
        text.replacements[access.site] =
            variable_for(access, static_cast<int>(&target - accesses.data()), copy, true);
        continue;
      }
      // A read under a condition may share the variable of one that always happens.
      for (int k = 0; k < std::ssize(accesses) && access.site->owns_span; ++k) {
        if (!can_load_early(accesses[k], k) || !is_same_element(accesses[k])) continue;
        text.replacements[access.site] = variable_for(accesses[k], k, copy, false);
        break;
      }
    }
    return text.whole();
  }

  bool can_load_early(const Access& access, int index) const {
    return !scope_.loop().unrolling.moves[index] && access.is_certain && access.site->owns_span &&
           scope_.nest->arrays[access.array].rank > 0 && access.site->type.is_number();
  }

  std::string variable_for(const Access& access, int index, Copy copy, bool is_target) {
    std::erase_if(copy, [&](const auto& entry) {
      return !scope_.loops[entry.first]->loop.unrolling.moves[index];
    });
    const auto [known, is_new] = variables_.try_emplace({index, copy});
    if (!is_new) return known->second;
    const Array& array = scope_.nest->arrays[access.array];
    const std::string stem = array.stem();
    const std::string name = known->second = scope_.declare(stem + std::to_string(counts_[stem]++));

    const bool moves = scope_.loop().unrolling.moves[index];
    const StatementText text = (moves ? scope_ : at_start_).text_of(call_, copy);
    const std::string element = text.part(*text.statement.accesses[index].site);
    (moves ? loads_ : before_) += lines_of(
        fmt::format("{}{} = {};", is_target ? "" : "const ",
                    declaration_of(type_text_of(*scope_.nest, access.site->type, element), name),
                    element),
        "");
    if (is_target)
      (moves ? stores_ : after_) += lines_of(fmt::format("{} = {};", element, name), "");
    if (is_target) sums_.push_back(name);
    return name;
  }

  Scope scope_;
  Scope at_start_;  // with the counter at its first value
  Counting counting_;
  isl::ast_node call_;
  std::map<std::pair<int, Copy>, std::string> variables_;  // by access
  std::map<std::string, int> counts_;
  std::vector<std::string> sums_;
  Lines before_;
  Lines loads_;
  Lines stores_;
  Lines after_;
};

}  // namespace

Lines print_kernel(Scope scope, const Counting& counting, const isl::ast_node& call,
                   bool is_reversed) {
  return KernelPrinter(std::move(scope), counting, call).print(is_reversed);
}

}  // namespace treadle::loops
