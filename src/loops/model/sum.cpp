#include "loops/model/sum.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {

Sum Sum::widened(std::string atom) {
  Sum sum(std::move(atom));
  sum.terms_[0].is_narrow = true;
  return sum;
}

Sum Sum::operator+(const Sum& other) const {
  Sum sum = *this;
  sum.constant_ += other.constant_;
  for (const auto& term : other.terms_) {
    const auto like = std::ranges::find(sum.terms_, term.atom, &Multiple::atom);
    if (like == sum.terms_.end()) {
      sum.terms_.push_back(term);
    } else {
      like->coefficient += term.coefficient;
      if (like->coefficient == 0) sum.terms_.erase(like);
    }
  }
  return sum;
}

Sum Sum::operator*(std::int64_t factor) const {
  Sum product(constant_ * factor);
  if (factor == 0) return product;
  product.terms_ = terms_;
  for (Multiple& term : product.terms_) term.coefficient *= factor;
  return product;
}

std::string Sum::text() const {
  std::string text;
  const auto append = [&](std::int64_t coefficient, const std::string& atom) {
    if (!text.empty()) text += coefficient < 0 ? " - " : " + ";
    if (text.empty() && coefficient < 0) text += '-';
    const std::uint64_t size =
        coefficient < 0 ? 0 - static_cast<std::uint64_t>(coefficient) : coefficient;
    if (atom.empty() || size != 1) text += fmt::format("{}{}", size, atom.empty() ? "" : " * ");
    text += atom;
  };
  for (const bool is_added : {true, false}) {
    for (const Multiple& term : terms_) {
      if ((term.coefficient > 0) == is_added) append(term.coefficient, term.wide_atom());
    }
  }
  if (constant_ != 0 || text.empty()) append(constant_, "");
  return text;
}

std::string Sum::alone() const {
  return is_atom() ? terms_[0].atom : text();
}

std::string Sum::operand() const {
  const bool is_simple = terms_.empty() ? constant_ >= 0 : is_atom();
  return is_simple ? text() : '(' + text() + ')';
}

}  // namespace treadle::loops
