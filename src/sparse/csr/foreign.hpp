// A sparse matrix from another language, whose layout and scalar type are known only at run time.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>

#include <treadle/sparse/csr.hpp>

namespace treadle::detail {

template <template <class> class Of>
using OfAnyScalar =
    std::variant<Of<double>, Of<float>, Of<std::complex<double>>, Of<std::complex<float>>>;

template <class T>
using ValueSpan = std::span<const T>;

enum class ForeignLayout : std::uint8_t { rows, columns, triplets };

/// Borrowed and unchecked.
struct ForeignMatrix {
  ForeignLayout layout = ForeignLayout::rows;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Indices major;  ///< offsets, or the row of each triplet
  Indices minor;
  OfAnyScalar<ValueSpan> values;

  template <Scalar T>
  Csr<T> copy(int threads) const {
    if (layout == ForeignLayout::rows) return Csr<T>(view<T>(), {threads});
    const auto convert =
        layout == ForeignLayout::columns ? Csr<T>::from_csc : Csr<T>::from_triplets;
    return convert(rows, cols, major, minor, std::get<ValueSpan<T>>(values), {threads});
  }

  /// Returns `use(a)` for a CsrView or a Csr, copying only if the rows are not compressed.
  template <Scalar T, class Use>
  auto lend(int threads, const Use& use) const {
    return layout == ForeignLayout::rows ? use(view<T>()) : use(copy<T>(threads));
  }

  /// A Matrix, Solver or Cholesky of this matrix's scalar type. A solver's hints come from
  /// `hints_for(T{})`.
  template <template <class> class Of, class Options, class... Hints>
  OfAnyScalar<Of> make(const Options& options, const Hints&... hints_for) const {
    return std::visit(
        [&]<Scalar T>(ValueSpan<T>) -> OfAnyScalar<Of> {
          return lend<T>(options.threads, [&](auto&& a) {
            return Of<T>(std::forward<decltype(a)>(a), options, hints_for(T{})...);
          });
        },
        values);
  }

 private:
  template <Scalar T>
  CsrView<T> view() const {
    return {rows, cols, major, minor, std::get<ValueSpan<T>>(values)};
  }
};

}  // namespace treadle::detail
