#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <treadle/sparse/matrix.hpp>

#include "core/scalar.hpp"
#include "harness/timing.hpp"

namespace bench {

/// An array that starts on a cache line, as MKL's guide asks.
template <class T>
class AlignedArray {
 public:
  explicit AlignedArray(std::int64_t size) : lines_(size * sizeof(T) / kLine + 1), size_(size) {}

  std::span<T> span() { return {reinterpret_cast<T*>(lines_.data()), size_}; }

 private:
  static constexpr std::size_t kLine = 64;
  struct alignas(kLine) Line {
    T values[kLine / sizeof(T)];
  };
  std::vector<Line> lines_;
  std::size_t size_;
};

/// The vectors of y = op(A) x, and the serial product that every contender's y must match.
template <class T = double>
class Operands {
 public:
  using Wide = treadle::detail::Wide<T>;

  explicit Operands(const treadle::Csr<Wide>& a, treadle::MultiplyOptions<T> options = {})
      : transposed_(options.operation != treadle::Operation::plain),
        inputs_(transposed_ ? a.rows() : a.cols()),
        outputs_(transposed_ ? a.cols() : a.rows()),
        x_(inputs_ * options.vectors),
        y_(outputs_ * options.vectors),
        expected_(outputs_ * options.vectors) {
    std::uint32_t state = 1;
    const auto random = [&] {
      return 0.5 + static_cast<double>((state *= 69069) >> 12) / (1 << 20);
    };
    for (T& value : x()) {
      const double real = random();
      value = static_cast<T>(treadle::detail::from_parts<T>(real, random()));
    }
    const bool is_row_major = options.order == treadle::Order::row_major;
    for (std::int64_t v = 0; v < options.vectors; ++v) {
      expect(a, x().data() + v * (is_row_major ? 1 : inputs_),
             expected_.data() + v * (is_row_major ? 1 : outputs_),
             is_row_major ? options.vectors : 1);
    }
  }

  std::span<T> x() { return x_.span(); }
  std::span<T> y() { return y_.span(); }

  /// Throws unless y is right to within rounding. Then spoils it, so that nobody passes on
  /// another's result.
  void check(const std::string& who) {
    using Limits = std::numeric_limits<treadle::detail::Real<T>>;
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      const auto [sum, magnitude, terms] = expected_[i];
      if (std::abs(Wide(y()[i]) - sum) <=
          2 * terms * (Limits::epsilon() * magnitude + Limits::min())) {
        continue;
      }
      throw std::runtime_error(who + " is wrong in element " + std::to_string(i));
    }
    std::ranges::fill(y(), Limits::max());
  }

  /// Enters `multiply(x, y)` in a race. These operands must outlive it.
  template <class Multiply>
  Contender contender(const std::string& name, Multiply multiply) {
    return {name, [this, name, multiply] {
              const double seconds = take_turn([&](std::int64_t calls) {
                return seconds_of([&] { multiply(x(), y()); }, calls);
              });
              check(name);
              return seconds;
            }};
  }

  Contender contender(const std::string& name, const treadle::Matrix<T>& a,
                      treadle::MultiplyOptions<T> options = {}) {
    return contender(name, [&a, options](auto x, auto y) { a.multiply(x, y, options); });
  }

 private:
  struct Element {
    Wide sum = 0;
    double magnitude = 0;
    double terms = 0;
  };

  void expect(const treadle::Csr<Wide>& a, const T* in, Element* out, std::int64_t stride) const {
    for (std::int64_t i = 0; i < a.rows(); ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
        const std::int64_t j = a.columns()[k];
        const Wide term = a.values()[k] * Wide(in[stride * (transposed_ ? i : j)]);
        Element& element = out[stride * (transposed_ ? j : i)];
        element = {element.sum + term, element.magnitude + std::abs(term), element.terms + 1};
      }
    }
  }

  bool transposed_;
  std::int64_t inputs_;
  std::int64_t outputs_;
  AlignedArray<T> x_;
  AlignedArray<T> y_;
  std::vector<Element> expected_;
};

}  // namespace bench
