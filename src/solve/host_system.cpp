#include "solve/host_system.hpp"

#include <treadle/core/error.hpp>

#include "solve/host_methods.hpp"
#include "solve/host_stage.hpp"
#include "sparse/csr/faults.hpp"
#include "sparse/spread/own_rows.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Facts facts_of(const LinearOperator<T>& a) {
  if (a.rows < 0 || a.cols < 0) throw Error("the operator's size is negative");
  if (!a.multiply) throw Error("the operator has no function to multiply with");
  if (a.hermitian && a.rows != a.cols) throw Error("a hermitian operator must be square");
  return {.rows = a.rows,
          .cols = a.cols,
          .complex = kIsComplex<T>,
          .has_entries = false,
          .has_adjoint = a.adjoint || a.hermitian,
          .hermitian = a.hermitian};
}

}  // namespace

template <Scalar T>
HostSystem<T>::HostSystem(Examination<T>& a, const Team& team, const LayOut<T>& lay_out)
    : Base(a.facts, a.portion),
      team_(team),
      range_(a.given.rows, team, ranks()),
      domain_(own_columns(a.given, portion_), team, ranks()) {
  update(a);
  if (lay_out) operator_.multiply = lay_out(a.rows(), portion_);
}

// One product shows how large the entries are.
template <Scalar T>
HostSystem<T>::HostSystem(const LinearOperator<T>& a, const Team& team)
    : Base(facts_of(a), {}),
      team_(team),
      range_(a.rows, team),
      domain_(a.cols, team),
      operator_(a) {
  auto x = domain().vector();
  auto y = range_.vector();
  domain().run(steps::Scatter<T>{x.data()});
  multiply(x.data(), y.data());
  const double gain = ratio(norm_of(range_, y.data()), norm_of(domain(), x.data()));
  if (!std::isfinite(gain)) throw Error("the operator gives NaN or infinity");
  const auto size = power_of_two_below<Real<T>>(gain);
  weights_ = {Buffer<Real<T>>(a.cols, 1 / size), size, size};
}

template <Scalar T>
void HostSystem<T>::update(Examination<T>& a) {
  matrix_.store(a.rows(), portion_, team_);
  this->precise_.reset();
  given_.reset();
  if (kIsSingle<T> || a.condensed || a.is_to_refine) given_ = copy_of(a.given, team_);
  if (a.is_to_refine) {
    this->precise_ = std::make_unique<PreciseMatrix<T>>(rows_of(*given_), a.facts, portion_, team_);
  }
  is_condensed_ = a.condensed.has_value();
  facts_ = a.facts;
  facts_.product_cycles = ranks().combined(matrix_.cycles());
  weights_ = std::move(a.weights);
  row_weights_ = std::move(a.row_weights);
  boundary_ = std::move(a.boundary);
}

template <Scalar T>
void HostSystem<T>::multiply(const T* x, T* y) const {
  if (operator_.multiply) {
    operator_.multiply({x, x + domain_.size()}, {y, y + range_.size()});
  } else {
    matrix_.multiplier().multiply(x, y);
  }
}

template <Scalar T>
Partial<HostSpace<T>, 1> HostSystem<T>::multiply_dot(const T* x, T* y) const {
  if (!operator_.multiply) {
    return Partial<HostSpace<T>, 1>({matrix_.multiplier().multiply_dot(x, y)});
  }
  multiply(x, y);
  return range_.run([=](std::int64_t i) { return Sums<1>{real_dot(x[i], y[i])}; });
}

template <Scalar T>
void HostSystem<T>::multiply_adjoint(const T* x, T* y) const {
  if (facts_.has_entries) return matrix_.multiplier().multiply_adjoint(x, y);
  (operator_.adjoint ? operator_.adjoint : operator_.multiply)({x, x + facts_.rows},
                                                               {y, y + facts_.cols});
}

template <Scalar T>
const T* HostSystem<T>::with_ghosts(const T* x, Buffer<T>& held) const {
  if (portion_.is_whole()) return x;
  held = Buffer<T>(domain_.size() + std::ssize(portion_.ghosts()));
  std::copy_n(x, domain_.size(), held.data());
  portion_.fetch_ghosts(held.data());
  return held.data();
}

template <Scalar T>
void HostSystem<T>::residual(const T* b, const T* x, T* r) const {
  if (!given_ || (!kIsSingle<T> && !is_condensed_)) {
    multiply(x, r);
    range_.run([=](std::int64_t i) { r[i] = b[i] - r[i]; });
    return;
  }
  const Rows<T> a = rows_of(*given_);
  Buffer<T> held;
  x = with_ghosts(x, held);
  for_rows(a, team_, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      Wide<T> sum{};
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        sum += Wide<T>(a.values[k]) * Wide<T>(x[a.columns[k]]);
      }
      r[i] = static_cast<T>(Wide<T>(b[i]) - sum);
    }
  });
}

template <Scalar T>
void HostSystem<T>::make_reducible(T* r) const {
  boundary_.clear(r);
  this->leave_null_space(r);
}

// Block elimination: the boundary first, and then what that leaves of r.
template <Scalar T>
void HostSystem<T>::approximate_inverse(const Inverse<T>& inner, const T* r, T* z) const {
  if (boundary_.size() == 0) return inner.apply(r, z);
  auto rest = range_.vector();
  range_.run([=](std::int64_t i) { z[i] = T{}; });
  settle(r, z);
  residual(r, z, rest.data());
  boundary_.clear(rest.data());
  inner.apply(rest.data(), z);
  settle(r, z);
}

template <Scalar T>
void HostSystem<T>::check_is_finite(std::string_view name, std::span<const T> vector,
                                    std::int64_t first) const {
  check_finite(name, vector, first);
}

template <Scalar T>
Norms HostSystem<T>::norms_of(const T* r) const {
  if (facts_.is_square()) return weighted_norms(range_, r, weights());
  const Norms of_r = facts_.has_heavy_rows() ? weighted_norms(range_, r, row_weights_.data())
                                             : Norms{norm_of(range_, r)};
  const double norm = of_r.plain;
  const auto unit = power_of_two_below<Real<T>>(norm);
  auto scaled = range_.vector();
  auto gradient = domain_.vector();
  range_.run(steps::Scale<T>{scaled.data(), r, 1 / unit});
  multiply_adjoint(scaled.data(), gradient.data());
  const Norms of_gradient = weighted_norms(domain_, gradient.data(), weights());
  return {norm, of_gradient.equilibrated * unit, of_gradient.plain / size() * unit,
          of_r.equilibrated};
}

template <Scalar T>
double HostSystem<T>::backward_error(const T* b, const T* x, const T* r) const {
  const Csr<T> restored = given_ ? Csr<T>() : matrix_.entries(team_);
  const Rows<T> a = rows_of(given_ ? *given_ : restored);
  Buffer<T> held;
  x = with_ghosts(x, held);
  auto terms = range_.vector();
  sum_sizes(a, x, b, terms.data(), team_);
  return this->share_of(terms.data(), r);
}

template <Scalar T>
Stage<T> HostSystem<T>::make_stage(const Rung& rung, const Rows<T>* rows, const Wishes<T>& wishes,
                                   double lu_flops) const {
  return make_host_stage(*this, rung, rows, wishes, lu_flops);
}

template <Scalar T>
Ending HostSystem<T>::run_method(const Stage<T>& stage, RowScaling scaling, const Cycle<T>& cycle,
                                 std::optional<const T*> gradient,
                                 const LsmrMonitor& monitor) const {
  return run_on_host(*this, stage, scaling, cycle, gradient, monitor);
}

#define TREADLE_INSTANTIATE(T) template class HostSystem<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
