#include "loops/emit/holding.hpp"

#include <fmt/core.h>

#include "loops/emit/guard.hpp"
#include "loops/emit/statement_text.hpp"

namespace treadle::loops {
namespace {

std::string only_element(const Nest& nest, int a, const isl::set& known) {
  const Array& array = nest.arrays[a];
  if (!array.row_lengths.empty())
    return fmt::format("{}[{}]", array.name, reach_of(nest, a, known).begin);
  std::string text = array.name;
  for (int k = 0; k < array.rank; ++k)
    text += fmt::format("[{}]", Expressions(nest).sum(least(nest.footprint(a), k), known).text());
  return text;
}

}  // namespace

Lines with_holders(const Nest& nest, const isl::set& known, const Lines& loops) {
  Lines loads;
  Lines stores;
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    const Array& array = nest.arrays[a];
    if (array.holder.empty()) continue;
    const isl::set used = nest.footprint(a).params();
    const std::string element = only_element(nest, a, known.intersect(used));
    std::string value = element;
    Lines store{fmt::format("{} = {};", element, array.holder)};
    if (!array.change_op.empty()) {
      value = "0";
      store = governed(fmt::format("if ({} != 0)", array.holder),
                       {fmt::format("{} {}= {};", element, array.change_op, array.holder)});
    } else if (!known.is_subset(used)) {
      const std::string is_used = Expressions(nest).condition(used, known);
      value = fmt::format("{} ? {} : 0", is_used, element);
      store = governed(fmt::format("if ({})", is_used), store);
    }
    loads.push_back(fmt::format(
        "{} = {};", declaration_of(type_text_of(nest, array.element, element), array.holder),
        value));
    stores += store;
  }
  return (loads += loops) += stores;
}

}  // namespace treadle::loops
