#include "io/text/values.hpp"

#include <fmt/core.h>

#include <treadle/core/error.hpp>

namespace treadle::detail {
namespace {

std::string_view without_parentheses(std::string_view word) {
  return word.starts_with('(') && word.ends_with(')') ? word.substr(1, word.size() - 2) : word;
}

bool is_complex(std::string_view word) {
  const bool has_number = word.find_first_of("0123456789+-") != std::string_view::npos;
  return word == "infj" || word == "nanj" ||
         (has_number && (word.ends_with('j') || word.ends_with('i')));
}

template <std::floating_point R>
std::complex<R> parse_complex(std::string_view word) {
  word.remove_suffix(1);
  for (std::size_t sign = word.size(); sign-- > 1;) {
    const bool in_exponent = word[sign - 1] == 'e' || word[sign - 1] == 'E';
    if ((word[sign] == '+' || word[sign] == '-') && !in_exponent) {
      return {parse_real<R>(word.substr(0, sign)), parse_real<R>(word.substr(sign))};
    }
  }
  return {0, parse_real<R>(word)};
}

}  // namespace

template <std::floating_point R>
std::complex<R> ValueParser<R>::parse(std::string_view word) {
  // A real number keeps its parentheses, and is refused: to an accountant it is negative.
  if (const std::string_view bare = without_parentheses(word); is_complex(bare)) {
    if (!has_met_complex_) has_met_complex_ = true;  // a store each time would slow other threads
    return parse_complex<R>(bare);
  }
  const R value = parse_real<R>(word);
  if (exact_integers_ && is_rounded_integer(word, value)) {
    throw Error(fmt::format("double precision would round {}; add .0 to it to allow that",
                            printable(word)));
  }
  return value;
}

template class ValueParser<float>;
template class ValueParser<double>;

}  // namespace treadle::detail
