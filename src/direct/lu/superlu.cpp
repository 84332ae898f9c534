#include "direct/lu/superlu.hpp"

#include <slu_ddefs.h>
#include <slu_zdefs.h>

#include <mutex>
#include <new>

#include "direct/dense/blas.hpp"

namespace treadle::detail {
namespace {

// How much smaller than the largest entry of its column a pivot on the diagonal may be.
constexpr double kDiagonalThreshold = 1e-3;
constexpr double kAnyRowThreshold = 0.1;

/// One call of SuperLU. Calls take turns, because not every BLAS can be called from two threads.
class Call {
 public:
  Call() { StatInit(&statistics); }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { StatFree(&statistics); }

  SuperLUStat_t statistics{};
  int_t info = 0;

 private:
  static inline std::mutex turn;
  std::scoped_lock<std::mutex> lock_{turn};
  SerialBlas blas_;
};

template <Scalar W>
constexpr Dtype_t kNumberType = kIsComplex<W> ? SLU_Z : SLU_D;

}  // namespace

template <Scalar W>
struct SuperLu<W>::Factors {
  Factors() = default;
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  ~Factors() {
    if (l.Store) Destroy_SuperNode_Matrix(&l);
    if (u.Store) Destroy_CompCol_Matrix(&u);
  }

  SuperMatrix l{};
  SuperMatrix u{};
  std::vector<int> column_places;
  std::vector<int> row_places;
  bool met_zero_pivot = false;
};

template <Scalar W>
SuperLu<W>::SuperLu(const Rows<W>& columns, std::vector<int> places, Pivots pivots)
    : factors_(std::make_unique<Factors>()) {
  const auto size = static_cast<int>(columns.rows);
  Factors& f = *factors_;
  f.column_places = std::move(places);
  f.row_places.resize(size);
  std::vector<int> starts(columns.offsets, columns.offsets + size + 1);
  std::vector<int> tree(size);
  NCformat store{starts.back(), const_cast<W*>(columns.values), const_cast<int*>(columns.columns),
                 starts.data()};
  SuperMatrix a{SLU_NC, kNumberType<W>, SLU_GE, size, size, &store};

  superlu_options_t options{};
  set_default_options(&options);
  options.SymmetricMode = pivots == Pivots::diagonal_if_fair ? YES : NO;
  options.DiagPivotThresh = pivots == Pivots::any_row ? kAnyRowThreshold : kDiagonalThreshold;
  if (pivots == Pivots::largest) options.DiagPivotThresh = 1;
  const int panel = sp_ienv(1);
  const int relax = sp_ienv(2);

  Call call;
  SuperMatrix permuted{};
  GlobalLU_t work{};
  sp_preorder(&options, &a, f.column_places.data(), tree.data(), &permuted);
  (kIsComplex<W> ? zgstrf : dgstrf)(&options, &permuted, relax, panel, tree.data(), nullptr, 0,
                                    f.column_places.data(), f.row_places.data(), &f.l, &f.u, &work,
                                    &call.statistics, &call.info);
  Destroy_CompCol_Permuted(&permuted);
  if (!f.l.Store) throw std::bad_alloc();
  f.met_zero_pivot = call.info != 0;
}

template <Scalar W>
SuperLu<W>::~SuperLu() = default;

template <Scalar W>
bool SuperLu<W>::met_zero_pivot() const {
  return factors_->met_zero_pivot;
}

template <Scalar W>
std::int64_t SuperLu<W>::entries() const {
  return std::int64_t{static_cast<const SCformat*>(factors_->l.Store)->nnz} +
         static_cast<const NCformat*>(factors_->u.Store)->nnz;
}

// The diagonal blocks of U are stored with the supernodes of L.
template <Scalar W>
std::vector<double> SuperLu<W>::pivots() const {
  const auto& l = *static_cast<const SCformat*>(factors_->l.Store);
  std::vector<double> sizes(factors_->l.ncol);
  for (int j = 0; j < std::ssize(sizes); ++j) {
    const int within = j - l.sup_to_col[l.col_to_sup[j]];
    sizes[j] = std::abs(static_cast<const W*>(l.nzval)[l.nzval_colptr[j] + within]);
  }
  return sizes;
}

template <Scalar W>
void SuperLu<W>::solve(W* b, Operation operation) const {
  Factors& f = *factors_;
  DNformat store{f.l.nrow, b};
  SuperMatrix vector{SLU_DN, kNumberType<W>, SLU_GE, f.l.nrow, 1, &store};
  Call call;
  (kIsComplex<W> ? zgstrs : dgstrs)(operation == Operation::plain ? NOTRANS : CONJ, &f.l, &f.u,
                                    f.column_places.data(), f.row_places.data(), &vector,
                                    &call.statistics, &call.info);
}

template class SuperLu<double>;
template class SuperLu<std::complex<double>>;

}  // namespace treadle::detail
