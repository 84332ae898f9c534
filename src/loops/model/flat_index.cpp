#include "loops/model/flat_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace treadle::loops {
namespace {

using Factors = std::vector<isl::pw_aff>;

/// Whole rows that an offset may hold, as the n in a[i * n + j + n] does.
constexpr std::array kRowsInOffset{0, 1, -1, 2, -2};
/// An assumption is of use only if it can hold with rows this long.
constexpr int kLongRow = 1000;
/// Of the numbers that are stored together, as in a pixel or a complex number.
constexpr int kMostChannels = 16;

/// What is left of `factors` without `removed`, if they are all among them.
std::optional<Factors> without(Factors factors, std::span<const isl::pw_aff> removed) {
  for (const isl::pw_aff& factor : removed) {
    const auto found = std::ranges::find_if(
        factors, [&](const isl::pw_aff& other) { return factor.ne_set(other).is_empty(); });
    if (found == factors.end()) return std::nullopt;
    factors.erase(found);
  }
  return factors;
}

/// Outermost first. Each longer product of factors adds the length of one more dimension.
Factors row_lengths_of(std::span<Reference* const> references) {
  std::vector<const Term*> terms;
  for (const Reference* reference : references) {
    for (const Term& term : reference->subscripts[0]) terms.push_back(&term);
  }
  std::ranges::stable_sort(terms, {}, [](const Term* term) {
    return std::pair(!involves_counters(term->index), term->factors.size());
  });
  Factors lengths;
  for (const Term* term : terms) {
    const std::optional<Factors> rest = without(term->factors, lengths);
    if (rest && (involves_counters(term->index) || lengths.empty())) {
      lengths.insert(lengths.begin(), rest->begin(), rest->end());
    }
  }
  return lengths;
}

/// Adds `term` to the subscript of the outermost dimension whose stride divides it.
bool add_term(const Term& term, const Factors& lengths, std::vector<isl::pw_aff>& subscripts) {
  Factors factors = term.factors;
  isl::pw_aff index = term.index;
  if (!involves_counters(index) && !constant_of(index) && !factors.empty()) {
    factors.push_back(std::exchange(index, number(index.ctx(), 1)));
  }
  for (std::size_t k = 0; k <= lengths.size(); ++k) {
    const std::optional<Factors> rest = without(factors, std::span(lengths).subspan(k));
    if (!rest) continue;
    if (rest->size() > (constant_of(index) ? 1 : 0)) return false;
    subscripts[k] = subscripts[k].add(rest->empty() ? index : index.mul(rest->front()));
    return true;
  }
  return false;
}

/// Moves whole rows from `inner` to `outer` until it lies in [first, first + length), and returns
/// where it still does not.
std::optional<isl::set> fit_in_row(isl::pw_aff& outer, isl::pw_aff& inner,
                                   const isl::pw_aff& length, int first, const isl::set& where) {
  const isl::set in_use =
      without_counters(where).intersect(length.ge_set(number(length.ctx(), kLongRow)));
  for (const int rows : kRowsInOffset) {
    const isl::pw_aff moved = inner.sub(length.scale(rows));
    const isl::pw_aff offset = moved.add_constant(-first);
    isl::set outside =
        where.subtract(offset.ge_set(number(length.ctx(), 0)).intersect(offset.lt_set(length)));
    if (!outside.is_empty() && in_use.is_subset(without_counters(outside))) continue;
    outer = outer.add_constant(rows);
    inner = moved;
    return outside;
  }
  return std::nullopt;
}

struct Unflattened {  // NOLINT(bugprone-exception-escape): isl's objects have no moves
  std::vector<isl::pw_aff> subscripts;
  isl::set trouble;
};

std::optional<Unflattened> unflatten(const Reference& reference, const Factors& lengths,
                                     int first) {
  const isl::ctx ctx = reference.where.ctx();
  Unflattened result{std::vector(lengths.size() + 1, number(ctx, 0)), anything(ctx).complement()};
  for (const Term& term : reference.subscripts[0]) {
    if (!add_term(term, lengths, result.subscripts)) return std::nullopt;
  }
  for (std::size_t k = lengths.size(); k > 0; --k) {
    auto outside = fit_in_row(result.subscripts[k - 1], result.subscripts[k], lengths[k - 1], first,
                              reference.where);
    if (!outside) return std::nullopt;
    result.trouble = result.trouble.unite(*outside);
  }
  return result;
}

bool has_products(const Polynomial& terms) {
  return std::ranges::any_of(terms, [](const Term& term) { return !term.factors.empty(); });
}

/// Whether it runs over the whole array in one loop, up to a size such as (n * m).
bool ignores_rows(const Reference& reference) {
  return !has_products(reference.subscripts[0]) &&
         std::ranges::any_of(parameters_of(reference.where), [](const std::string& name) {
           return name[0] == '(' && name.find('*') != std::string::npos;
         });
}

/// Stops at the first reference that does not keep to rows of these lengths.
std::vector<Unflattened> unflatten_all(std::span<Reference* const> references,
                                       const Factors& lengths) {
  std::vector<Unflattened> results;
  for (const int first : {0, 1}) {  // Rows may be numbered as in C or as in Fortran.
    results.clear();
    for (const Reference* reference : references) {
      const auto result = unflatten(*reference, lengths, first);
      if (!result || ignores_rows(*reference)) break;
      results.push_back(*result);
    }
    if (results.size() == references.size()) break;
  }
  return results;
}

/// Reads a[3 * (i * n + j) + c] as rows of 3 n numbers, and not as every third row of n.
void merge_channels(std::span<Reference* const> references, isl::pw_aff& length) {
  std::vector<Term*> terms;
  for (Reference* reference : references) {
    for (Term& term : reference->subscripts[0]) {
      if (without(term.factors, std::array{length})) terms.push_back(&term);
    }
  }
  const auto divides_all = [&](int count) {
    return std::ranges::all_of(terms, [&](const Term* term) {
      return term->index.mod(count).ne_set(number(length.ctx(), 0)).is_empty();
    });
  };
  int channels = kMostChannels;
  while (!divides_all(channels)) --channels;
  for (Term* term : terms) {
    term->factors = without(term->factors, std::array{length}).value_or(Factors());
    term->factors.push_back(length.scale(channels));
    term->index = term->index.scale_down(channels).floor();
  }
  length = length.scale(channels);
}

/// Whether it has given the array its rows. If not, it may have changed the references.
bool recover_rows(Array& array, std::span<Reference* const> references, AffineReader& reader) try {
  Factors lengths = row_lengths_of(references);
  if (!lengths.empty()) merge_channels(references, lengths.back());
  const std::vector<Unflattened> results = unflatten_all(references, lengths);
  if (results.size() < references.size()) return false;
  reader.atomically([&] {
    for (std::size_t k = 0; k < references.size(); ++k)
      reader.exclude(results[k].trouble, references[k]->where, *references[k]->site, "");
  });
  for (std::size_t k = 0; k < references.size(); ++k) {
    references[k]->subscripts.clear();
    for (const isl::pw_aff& index : results[k].subscripts)
      references[k]->subscripts.push_back({{{}, index}});
  }
  array.row_lengths = lengths;
  array.rank += static_cast<int>(lengths.size());
  return true;
} catch (const Refusal&) {
  return false;
}

}  // namespace

void make_subscripts_affine(Array& array, std::span<Reference* const> references,
                            AffineReader& reader) {
  const auto is_flat = [](const Reference* reference) {
    return std::ranges::any_of(reference->subscripts, has_products);
  };
  if (std::ranges::none_of(references, is_flat)) return;
  // The rows behind a table share its subscripts.
  const bool may_be_table = std::ranges::any_of(references, [](const Reference* reference) {
    return reference->site->type.is_address() && reference->site->is_place();
  });
  if (array.rank == 1 && !may_be_table && recover_rows(array, references, reader)) return;
  for (Reference* reference : references) {
    for (Polynomial& subscript : reference->subscripts) {
      if (!has_products(subscript)) continue;
      subscript = {{{}, reader.any_number()}};
      if (!reference->doubt.empty()) continue;
      reference->doubt =
          fmt::format("it does not keep to rows of one length, as {}[i * n + j] does", array.name);
    }
  }
}

}  // namespace treadle::loops
