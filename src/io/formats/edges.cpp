#include "io/formats/edges.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <treadle/core/error.hpp>

#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// Where the value of the key 'weight' starts, other than in a string or an inner dictionary.
std::size_t weight_place(std::string_view attributes) {
  constexpr std::string_view kKey = "weight";
  int depth = 0;
  for (std::size_t at = 0; at < attributes.size(); ++at) {
    const char c = attributes[at];
    if (c == '{') ++depth;
    if (c == '}') --depth;
    if (c != '\'' && c != '"') continue;
    const std::size_t start = ++at;
    while (at < attributes.size() && attributes[at] != c) at += attributes[at] == '\\' ? 2 : 1;
    if (depth == 1 && attributes.substr(start, at - start) == kKey && attributes[at + 1] == ':')
      return at + 2;
  }
  return std::string_view::npos;
}

/// Row i of `a` and of its transpose `t`, merged.
template <Scalar T>
void merge_row(const Rows<T>& a, const Rows<T>& t, std::int64_t i, RowWriter<T>& out,
               const auto& on_clash) {
  std::int64_t m = t.offsets[i];
  const std::int64_t end = t.offsets[i + 1];
  for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
    for (; m < end && t.columns[m] < a.columns[k]; ++m) out.add(t.columns[m], t.values[m]);
    const bool is_in_both = m < end && t.columns[m] == a.columns[k];
    if (is_in_both && !same_bits(t.values[m++], a.values[k])) on_clash(i, a.columns[k]);
    out.add(a.columns[k], a.values[k]);
  }
  for (; m < end; ++m) out.add(t.columns[m], t.values[m]);
}

}  // namespace

std::optional<std::string_view> weight_in_attributes(Words& words) {
  const std::string_view rest = words.rest();
  const std::string_view attributes = trimmed(rest.substr(0, rest.find('\n')));
  words.skip_to_line_end();
  if (!attributes.starts_with('{') || !attributes.ends_with('}')) {
    throw Error(fmt::format("'{}' is not a set of attributes in braces, as on the first line",
                            printable(attributes)));
  }
  const std::size_t place = weight_place(attributes);
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view weight =
      trimmed(attributes.substr(place, attributes.find_first_of(",}", place) - place));
  // NumPy 2 spells its numbers np.float64(2.5).
  const bool is_wrapped = weight.starts_with("np.") && weight.ends_with(')');
  return is_wrapped ? trimmed(weight.substr(weight.find('(') + 1), ")") : weight;
}

template <Scalar T>
Csr<T> undirected(const Csr<T>& listed, int base, const Stream& in, const Team& team) {
  const Rows<T> a = rows_of(listed);
  const Csr<T> reversed = transpose(a, team);
  const Rows<T> t = rows_of(reversed);
  const auto refuse = [&](std::int64_t i, std::int64_t j) {
    in.fail(fmt::format(
        "it lists the edge between {} and {} in both directions, with different "
        "weights or not equally often; list it once, or read it with --table directed-edges",
        i + base, j + base));
  };
  return build_rows<T>({a.rows, a.cols, 2 * a.nonzeros()}, team, [&] {
    return [&](std::int64_t i, RowWriter<T>& out) { merge_row(a, t, i, out, refuse); };
  });
}

TREADLE_INSTANTIATE_FUNCTION(undirected);

}  // namespace treadle::detail
