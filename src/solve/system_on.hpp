// The part of a System that is passes over vectors, written once for any space.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>

#include "krylov/steps.hpp"
#include "solve/system.hpp"

namespace treadle::detail {
namespace system_steps {

/// to = weights from / unit
template <Scalar T>
struct Weigh {
  T* to;
  const T* from;
  const Real<T>* weights;
  double unit;

  constexpr void operator()(std::int64_t i) const {
    to[i] = static_cast<T>(Wide<T>(from[i]) * double{weights[i]} / unit);
  }
};

/// Returns the squares of the plain and the weighted norm, each multiplied by its factor.
template <Scalar T>
struct BothSquares {
  const T* v;
  const Real<T>* weights;
  Sums<2> factors;

  constexpr auto inputs() const { return std::tuple(v, weights); }
  constexpr Sums<2> operator()(std::int64_t i) const {
    return {squared(v[i], factors[0]), squared(Wide<T>(v[i]) * double{weights[i]}, factors[1])};
  }
};

/// Returns the real and the imaginary part of share v
template <Scalar T>
struct Share {
  const T* v;
  double share;

  constexpr Sums<2> operator()(std::int64_t i) const {
    return {share * std::real(v[i]), share * std::imag(v[i])};
  }
};

/// r -= amount
template <Scalar T>
struct Lower {
  T* r;
  T amount;
  constexpr void operator()(std::int64_t i) const { r[i] -= amount; }
};

}  // namespace system_steps

template <class Space, Scalar T>
class SystemOn : public System<T> {
 public:
  using typename System<T>::Loan;

  virtual const Space& range() const = 0;
  virtual const Space& domain() const = 0;

  std::int64_t own_rows() const final { return range().size(); }
  std::int64_t own_cols() const final { return domain().size(); }
  Loan vector_like_b() const final { return borrow_from(range()); }
  Loan vector_like_x() const final { return borrow_from(domain()); }
  void trim() const final { range().trim(); }

  void clear(T* x) const final { domain().run(steps::Clear<T>{x}); }
  void copy(const T* from, T* to) const final { domain().run(steps::Scale<T>{to, from}); }

  void scale(const T* from, T* r, Real<T> unit, RowScaling scaling) const final {
    if (scaling == RowScaling::weighted) {
      range().run(system_steps::Weigh<T>{r, from, this->weights(), unit});
    } else {
      range().run(steps::Scale<T>{r, from, 1 / unit});
    }
  }

  Wide<T> mean_of(const T* r) const final {
    const double share = 1 / static_cast<double>(this->facts_.rows);
    const auto [real, imag] = range().total(range().run(system_steps::Share<T>{r, share}));
    return from_parts<T>(real, imag);
  }

 protected:
  SystemOn(const Facts& facts, Portion portion) : System<T>(facts, std::move(portion)) {}

  static Norms weighted_norms(const Space& space, const T* v, const Real<T>* by) {
    const auto squares = [&](Sums<2> factors) {
      return space.total(space.run(system_steps::BothSquares<T>{v, by, factors}));
    };
    Sums<2> sums = squares({1, 1});
    const Sums<2> factors{factor_for_squares(sums[0]), factor_for_squares(sums[1])};
    if (factors != Sums<2>{1, 1}) sums = squares(factors);
    return {std::sqrt(sums[0]) / factors[0], std::sqrt(sums[1]) / factors[1]};
  }

  /// Takes the constants out of r, if they are a null vector.
  void leave_null_space(T* r) const {
    if (this->facts_.is_neumann()) range().run(system_steps::Lower<T>{r, T(mean_of(r))});
  }

  /// The backward error, given |A| |x| + |b|.
  double share_of(const T* terms, const T* r) const {
    const Norms part = this->norms_of(r);
    const Norms whole = this->norms_of(terms);
    return std::max(ratio(part.plain, whole.plain), ratio(part.equilibrated, whole.equilibrated));
  }

 private:
  static Loan borrow_from(const Space& space) {
    const auto held = std::make_shared<typename Space::Vector>(space.vector());
    return {held, held->data()};
  }
};

/// terms = |A| |x| + |b|, in the host's memory.
template <Scalar T>
void sum_sizes(const Rows<T>& a, const T* x, const T* b, T* terms, const Team& team) {
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      Real<T> sum = std::abs(b[i]);
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        sum += std::abs(a.values[k] * x[a.columns[k]]);
      }
      terms[i] = sum;
    }
  });
}

}  // namespace treadle::detail
