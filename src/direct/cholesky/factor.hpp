// The factor L of P A P' = L L'.
#pragma once

#include <memory>
#include <utility>

#include "direct/dense/pivot.hpp"
#include "direct/symbolic/analysis.hpp"

namespace treadle::detail {

struct FactorOptions {
  int sign = 1;  ///< sign * A is factored
  IfNegligible remedy = IfNegligible::refuse;
  double rounding = 0;  ///< epsilon of the entries, if they come from a lower precision
};

template <Scalar T>
class Factor {
 public:
  /// Allocates a simplicial or a supernodal factor, as the analysis chose.
  static std::unique_ptr<Factor> make(std::shared_ptr<const Analysis> analysis);

  Factor(const Factor&) = delete;
  Factor& operator=(const Factor&) = delete;
  virtual ~Factor() = default;

  /// Numeric factorisation of a Hermitian `a` with the analysed graph. Throws NotPositiveDefinite.
  void compute(const Rows<T>& a, const FactorOptions& options, const Team& team);

  /// x = P' inv(L') inv(L) P b, for the columns of a column-major b. b may be x.
  virtual void solve(const T* b, T* x, std::int64_t vectors, const Team& team) const = 0;

  virtual double log_determinant() const = 0;

  const Analysis& analysis() const { return *analysis_; }

 protected:
  explicit Factor(std::shared_ptr<const Analysis> analysis) : analysis_(std::move(analysis)) {}

 private:
  /// Throws BadPivot.
  virtual SmallestPivot factorise(const Rows<T>& a, const FactorOptions& options,
                                  const Team& team) = 0;
  bool is_numerically_singular(const Rows<T>& a, int row, double epsilon, const Team& team) const;

  std::shared_ptr<const Analysis> analysis_;
};

}  // namespace treadle::detail
