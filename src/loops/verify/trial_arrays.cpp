// How the TrialWriter gives the arrays of a nest their memory and their data.
#include <fmt/core.h>

#include <algorithm>

#include "loops/verify/roles.hpp"
#include "loops/verify/trial.hpp"

namespace treadle::loops {
namespace {

/// The driver allocates this many more on each side of an array, which the nest must leave alone.
constexpr int kMargin = 4;
/// Of a row behind a pointer, if data decide how far it is used.
constexpr int kColumns = 64;

/// With `[0]` for each subscript. Only its type may be used.
std::string first_element_of(const Nest& nest, const Array& array, int rank) {
  std::string text = array.name;
  if (array.has_rows()) {
    const Array& table = nest.arrays[array.table];
    text = first_element_of(nest, table, table.rank) + array.pointer_member;
    rank -= table.rank;
  }
  for (int k = 0; k < rank - std::ssize(array.row_lengths); ++k) text += "[0]";
  return text;
}

std::string size_of_element(const Nest& nest, const Array& array) {
  return "(long)sizeof " + first_element_of(nest, array, array.rank);
}

/// The arguments that tell the driver where the pointers to some rows are.
std::string pointers_to(const Nest& nest, const Array& rows) {
  const Array& table = nest.arrays[rows.table];
  return fmt::format("tl_data{0} + (long)&(*(__typeof__({1}) *)0){2}, tl_count{0}, {3}", rows.table,
                     first_element_of(nest, table, table.rank), rows.pointer_member,
                     size_of_element(nest, table));
}

bool is_bounded_in(const isl::set& elements, int k) {
  const int rank = static_cast<int>(elements.tuple_dim());
  isl_set* own = isl_set_project_out(elements.copy(), isl_dim_set, k + 1, rank - k - 1);
  return isl_set_is_bounded(
             shadow(isl::manage(isl_set_project_out(own, isl_dim_set, 0, k))).get()) ==
         isl_bool_true;
}

}  // namespace

bool TrialWriter::is_inline(const Array& array) const {
  return array.type.kind == Type::Kind::array &&
         (!array.path.empty() || keeps_its_declaration(*array.root));
}

void TrialWriter::provide_scalar(const std::string& name, const Type& type, bool is_compared) {
  const std::string data =
      fmt::format("(void *)&{0}, 0, 1, sizeof {0}, {1}", name, layout_of(nest_, type));
  filling_.push_back(
      fmt::format("tl_fill({}, 0, {});", data, has_indices_ ? "TL_INDICES" : "TL_VALUES"));
  const auto is_written = [&](const Array& a) { return a.name == name && a.is_written; };
  if (is_compared) recording_.push_back(fmt::format("tl_record(\"{}\", {});", name, data));
  if (is_compared && std::ranges::any_of(nest_.arrays, is_written))
    recording_.emplace_back("tl_expect_change();");
}

void TrialWriter::keep_within_dimensions(int a) {
  const Array& array = nest_.arrays[a];
  const isl::set elements = nest_.footprint(a);
  const isl::set used = elements.params().intersect(known_);
  const int first = array.has_rows() ? nest_.arrays[array.table].rank : 0;
  for (int k = is_inline(array) ? first : first + 1; k < array.rank - std::ssize(array.row_lengths);
       ++k) {
    if (!is_bounded_in(elements, k)) continue;
    // A subscript of 8 bits is taken to have any value of its type, and the driver's are small.
    const std::string last = expressions_.sum(greatest(elements, k), used).text();
    if (has_indices_ && last == "255") continue;
    setup_.push_back(fmt::format(
        "if (({0}) && ({1} < 0 || ({2} + 1) * sizeof {3}[0] > sizeof {3})) return 0;",
        expressions_.condition(elements.params(), known_),
        expressions_.sum(least(elements, k), used).text(), last,
        first_element_of(nest_, array, k + static_cast<int>(array.row_lengths.size()))));
  }
}

/// Of the `tl_count` elements at `tl_data`, whose first has this number.
void TrialWriter::fill(int a, const std::string& first, const std::string& row_length) {
  const Array& array = nest_.arrays[a];
  const std::string size = size_of_element(nest_, array);
  bytes_ += fmt::format(" + (double)tl_count{} * {}", a, size);
  if (is_real(*array.root) && array.root->is_const) return;
  const std::string data = fmt::format("tl_data{0}, {1}, tl_count{0}, {2}, {3}", a, first, size,
                                       layout_of(nest_, array.element));
  const char* role = offsets_.contains(a) ? "TL_OFFSETS" : "TL_INDICES";
  filling_.push_back(fmt::format("tl_fill({}, {}, {});", data, array.rank == 2 ? row_length : "0",
                                 has_indices_ ? role : "TL_VALUES"));
  if (array.is_written && array.scratch != Array::Scratch::dead)
    recording_.push_back(
        fmt::format("tl_record(\"{}\", {}); tl_expect_change();", array.name, data));
}

void TrialWriter::provide_array(int a) {
  const Array& array = nest_.arrays[a];
  const std::string& name = array.name;
  const isl::set used = nest_.footprint(a).params();
  const bool is_reserved = !is_inline(array) && (!array.is_bounded || reserves_.contains(name));
  Reach reach{"0", fmt::format("(long)(sizeof {0} / sizeof {0}[0])", name)};
  std::string memory = fmt::format("tl_allocate(tl_begin{0}, tl_end{0}, sizeof {1}[0])", a, name);
  if (is_reserved) {
    reach.end = fmt::format("tl_capacity({})", reserve_for(name));
    reach.begin = '-' + reach.end + " / 4";
    memory = fmt::format("*(void **)&{1} ? *(void **)&{1} : tl_reserve({0}, sizeof {1}[0])",
                         reserve_for(name), name);
  } else if (!is_inline(array) || !has_indices_) {
    const auto [begin, end] = reach_of(nest_, a, used.intersect(known_));
    const std::string is_used = expressions_.condition(used, known_);
    reach = {fmt::format("{} ? {} : 0", is_used, begin), fmt::format("{} ? {} : 0", is_used, end)};
  }
  // A table needs no margins, whose rows would only take room.
  const bool is_table = std::ranges::count(nest_.arrays, a, &Array::table) > 0;
  const int margin = is_inline(array) || is_reserved || is_table ? 0 : kMargin;
  const std::string stride =
      fmt::format("((long)sizeof {}[0] / {})", name, size_of_element(nest_, array));
  setup_ +=
      {fmt::format("const long tl_begin{0} = {1}, tl_end{0} = {2};", a, reach.begin, reach.end),
       fmt::format("const long tl_count{0} = (tl_end{0} - tl_begin{0} + 2 * {1}) * {2};", a, margin,
                   stride)};
  keep_within_dimensions(a);
  if (!is_inline(array)) allocation_.push_back(fmt::format("*(void **)&{} = {};", name, memory));
  if (!is_inline(array) && array.type.container != Type::Container::none)
    allocation_.push_back(fmt::format("tl_resize({}, tl_end{});", name, a));
  filling_.push_back(fmt::format("char *const tl_data{0} = (char *)({1} + tl_begin{0} - {2});", a,
                                 array.address(), margin));
  fill(a, fmt::format("(tl_begin{} - {}) * {}", a, margin, stride),
       array.row_lengths.empty() ? stride : expressions_.sum(array.row_lengths[0], known_).text());
}

void TrialWriter::provide_rows(int a) {
  const Array& array = nest_.arrays[a];
  const int depth = nest_.arrays[array.table].rank;
  const isl::set elements = nest_.footprint(a).intersect_params(known_);
  Reach reach{"0", std::to_string(kColumns)};
  if (array.is_bounded) {
    const std::string is_used = expressions_.condition(elements.params(), known_);
    reach = {fmt::format("{} ? TL_MIN({}, 0) : 0", is_used,
                         expressions_.sum(least(elements, depth), known_).text()),
             fmt::format("{} ? {} + 1 : 0", is_used,
                         expressions_.sum(greatest(elements, depth), known_).text())};
  }
  const std::string stride = "(long)sizeof " + first_element_of(nest_, array, depth + 1);
  const std::string length = fmt::format("(tl_end{0} - tl_begin{0}) * ({1} / {2})", a, stride,
                                         size_of_element(nest_, array));
  setup_ +=
      {fmt::format("const long tl_begin{0} = {1}, tl_end{0} = {2};", a, reach.begin, reach.end),
       fmt::format("const long tl_count{} = tl_count{} * {};", a, array.table, length)};
  keep_within_dimensions(a);
  const std::map<Type::Container, char> letters{
      {Type::Container::none, 'p'}, {Type::Container::vector, 'v'}, {Type::Container::span, 's'}};
  filling_.push_back(
      fmt::format("char *const tl_data{0} = tl_rows({1}, tl_begin{0}, tl_end{0}, {2}, '{3}');", a,
                  pointers_to(nest_, array), stride, letters.at(array.type.container)));
  fill(a, "0", length);
}

/// Indices that other data overwrite would lead anywhere.
bool TrialWriter::can_share_memory(int a, int b) const {
  return std::ranges::all_of(std::array{a, b}, [&](int own) {
    const Array& array = nest_.arrays[own];
    return array.rank > 0 && !is_inline(array) && array.has_rows() == (a == b) &&
           array.type.container == Type::Container::none && !array.element.is_address() &&
           array.scratch != Array::Scratch::dead &&
           std::ranges::count(nest_.arrays, own, &Array::table) == 0 &&
           array.element.canonical == nest_.arrays[a].element.canonical &&
           (!has_indices_ || array.element.kind == Type::Kind::floating);
  });
}

void TrialWriter::offer_overlaps(const Guard& guard) {
  for (const auto& [a, b] : guard.apart) {
    if (!can_share_memory(a, b)) continue;
    const Array& first = nest_.arrays[a];
    if (a == b) {
      resizing_.push_back(fmt::format("tl_share_rows({}, \"{}\", {});", pairs_++,
                                      nest_.arrays[first.table].name, pointers_to(nest_, first)));
      continue;
    }
    Lines call;
    for (const int own : {a, b}) {
      call.push_back(
          fmt::format("const long tl_shape{0}[] = {{tl_begin{0}, tl_end{0}, (long)sizeof {1}[0]}};",
                      own, nest_.arrays[own].name));
    }
    call.push_back(
        fmt::format("tl_overlap({0}, \"{1} and {2}\", (void **)&{1}, tl_shape{3}, (void **)&{2}, "
                    "tl_shape{4}, {5}, {6});",
                    pairs_++, first.name, nest_.arrays[b].name, a, b, size_of_element(nest_, first),
                    layout_of(nest_, first.element)));
    allocation_ += braced("", call);
  }
}

}  // namespace treadle::loops
