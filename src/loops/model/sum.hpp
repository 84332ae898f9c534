#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace treadle::loops {

/// A constant plus multiples of C expressions, each of which binds tighter than `*`.
class Sum {
 public:
  explicit Sum(std::int64_t constant = 0) : constant_(constant) {}
  explicit Sum(std::string atom) : terms_{{std::move(atom), 1}} {}
  /// Of a signed atom that is narrower than long, in which all arithmetic is done.
  static Sum widened(std::string atom);

  Sum operator+(const Sum& other) const;
  Sum operator+(std::int64_t constant) const { return *this + Sum(constant); }
  Sum operator-(const Sum& other) const { return *this + other * -1; }
  Sum operator*(std::int64_t factor) const;

  bool is_constant() const { return terms_.empty(); }
  std::int64_t constant() const { return constant_; }

  std::string text() const;
  /// In parentheses, unless it is one atom or number.
  std::string operand() const;
  /// For a place where it is only compared or stored, so that one atom needs no widening.
  std::string alone() const;

 private:
  struct Multiple {
    std::string wide_atom() const { return is_narrow ? "(long)" + atom : atom; }

    std::string atom;
    std::int64_t coefficient = 1;
    bool is_narrow = false;
  };

  bool is_atom() const {
    return terms_.size() == 1 && terms_[0].coefficient == 1 && constant_ == 0;
  }

  std::vector<Multiple> terms_;
  std::int64_t constant_ = 0;
};

}  // namespace treadle::loops
