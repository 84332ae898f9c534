// The values of a format, in full or as one-byte indices into a dictionary (as in CSR-VI).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <treadle/core/buffer.hpp>
#include <treadle/core/prefetch.hpp>

#include "sparse/csr/rows.hpp"
#include "sparse/formats/dictionary.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

// Kernels are templates over these three readers, which act like pointers to the values.

template <class T>
struct PlainValues {
  const T* values;

  T operator[](std::int64_t i) const { return values[i]; }
  void operator+=(std::int64_t count) { values += count; }
  template <std::size_t kCount>
  void prefetch(std::size_t ahead) const {
    detail::prefetch<kCount * sizeof(T)>(values, ahead * sizeof(T));
  }
};

template <class T>
struct DictionaryValues {
  const std::uint8_t* codes;
  const T* table;

  T operator[](std::int64_t i) const { return table[codes[i]]; }
  void operator+=(std::int64_t count) { codes += count; }
  template <std::size_t kCount>
  void prefetch(std::size_t /*ahead*/) const {}
};

template <class T>
struct UniformValues {
  T value;

  T operator[](std::int64_t /*i*/) const { return value; }
  void operator+=(std::int64_t /*count*/) {}
  template <std::size_t kCount>
  void prefetch(std::size_t /*ahead*/) const {}
};

template <class T>
using ValueReader = std::variant<PlainValues<T>, DictionaryValues<T>, UniformValues<T>>;

/// How values are to be stored: in full, unless there is a dictionary of them.
template <std::floating_point T>
struct Coding {
  std::optional<Dictionary<T>> dictionary;

  static Coding tightest_for(const Rows<T>& a, const Team& team) {
    return {Dictionary<T>::of(std::span(a.values, a.nonzeros()), team)};
  }

  int distinct() const { return dictionary ? dictionary->size() : 0; }
  int bytes_per_value() const {
    if (!dictionary) return sizeof(T);
    return distinct() > 1 ? 1 : 0;
  }
  double cycles_per_value() const { return distinct() > 1 ? tuning::kDecodeCycles : 0; }
  std::string suffix() const { return dictionary ? "+dictionary" : ""; }

  std::string finding() const {
    if (!dictionary) return "";
    if (distinct() <= 1) return ", and all values are the same";
    return ", and there are only " + std::to_string(distinct()) + " different values";
  }
};

/// Values in full and, if they are few, by dictionary.
template <std::floating_point T>
std::vector<Coding<T>> possible_codings(const Rows<T>& a, const Team& team) {
  const auto tightest = Coding<T>::tightest_for(a, team);
  if (tightest.dictionary) return {Coding<T>{}, tightest};
  return {tightest};
}

template <std::floating_point T>
class CodedValues {
 public:
  CodedValues() = default;
  CodedValues(std::int64_t size, const Coding<T>& coding)
      : coding_(coding),
        plain_(coding.dictionary ? 0 : size),
        codes_(coding.bytes_per_value() == 1 ? size : 0) {}

  const Coding<T>& coding() const { return coding_; }
  std::int64_t bytes() const { return plain_.bytes() + codes_.bytes(); }

  /// Rebuilds the dictionary for the values of `a`. False if they need more bytes than before.
  bool recode(const Rows<T>& a, const Team& team) {
    if (!coding_.dictionary) return true;
    const auto coding = Coding<T>::tightest_for(a, team);
    if (coding.bytes_per_value() > coding_.bytes_per_value()) return false;
    coding_ = coding;
    return true;
  }

  void set(std::int64_t i, T value) {
    if (!coding_.dictionary) {
      plain_[i] = value;
    } else if (!codes_.empty()) {
      codes_[i] = coding_.dictionary->code_of(value);
    }
  }

  T operator[](std::int64_t i) const {
    return std::visit([](auto values) { return values[0]; }, from(i));
  }

  ValueReader<T> from(std::int64_t i) const {
    if (!coding_.dictionary) return PlainValues<T>{plain_.data() + i};
    if (codes_.empty()) return UniformValues<T>{*coding_.dictionary->table()};
    return DictionaryValues<T>{codes_.data() + i, coding_.dictionary->table()};
  }

 private:
  Coding<T> coding_;
  Buffer<T> plain_;
  Buffer<std::uint8_t> codes_;
};

}  // namespace treadle::detail
