#include "solve/system.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <treadle/core/error.hpp>

#include "solve/deferred_matrix.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Properties properties_of(const LinearOperator<T>& a) {
  if (!a.multiply) throw Error("the operator has no function to multiply with");
  if (a.hermitian && a.rows != a.cols) throw Error("a hermitian operator must be square");
  return {.rows = a.rows,
          .cols = a.cols,
          .complex = kIsComplex<T>,
          .has_entries = false,
          .has_adjoint = a.adjoint || a.hermitian,
          .hermitian = a.hermitian};
}

/// The 2-norms of v, and of v with each element times its weight, if there are any. A second pass
/// rescales squares that overflow or underflow.
template <Scalar T>
Norms two_norms(const AnySpace<T>& space, const T* v,
                std::optional<const Real<T>*> weights = std::nullopt) {
  const auto squares = [&](Sums<2> factors) {
    return weights ? space.run(steps::BothSquares<T>{v, *weights, factors})
                   : space.run(steps::Square<T>{v, factors[0]});
  };
  Sums<2> sums = squares({1, 1});
  const Sums<2> factors{factor_for_squares(sums[0]), weights ? factor_for_squares(sums[1]) : 1};
  if (factors != Sums<2>{1, 1}) sums = squares(factors);
  return {std::sqrt(sums[0]) / factors[0], std::sqrt(sums[1]) / factors[1]};
}

}  // namespace

template <Scalar T>
System<T>::System(AnyExecutor<T> executor, PreparedMatrix<T>& a, bool refines,
                  const ProductFactory<T>& lay_out)
    : executor_(std::move(executor)),
      row_map_(a.given.row_map),
      column_map_(a.given.column_map),
      lay_out_(lay_out),
      is_deferred_(a.starts_with_factors) {
  update(a, refines);
}

// One product with a random vector shows how large the entries are.
template <Scalar T>
System<T>::System(AnyExecutor<T> executor, const LinearOperator<T>& a)
    : executor_(std::move(executor)),
      properties_(properties_of(a)),
      row_map_(a.rows),
      column_map_(a.cols),
      shell_(std::make_unique<ShellOperator<T>>(
          a.rows, a.cols, on_pointers(a.multiply, a.rows, a.cols),
          on_pointers(a.adjoint ? a.adjoint : a.multiply, a.cols, a.rows))) {
  const auto x = domain().vector();
  const auto y = range().vector();
  for (std::int64_t j = 0; j < a.cols; ++j) steps::Randomise<T>{x.get()}(j);
  shell_->apply(x.get(), y.get());
  const double gain =
      ratio(two_norms<T>(range(), y.get()).plain, two_norms<T>(domain(), x.get()).plain);
  if (!std::isfinite(gain)) throw Error("the operator gives NaN or infinity");
  const auto size = power_of_two_below<Real<T>>(gain);
  set_weights({Buffer<Real<T>>(a.cols, 1 / size), size, size}, {});
}

template <Scalar T>
void System<T>::update(PreparedMatrix<T>& a, bool refines) {
  const Team& team = executor_->team();
  if (!is_deferred_) store(a.reduced(), matrix_, *executor_);
  precise_.reset();
  wide_residual_ = nullptr;
  given_.reset();
  const bool needs_wide = kIsSingle<T> || a.eliminated;
  if (needs_wide || refines || is_deferred_) given_ = a.given.owning(team);
  if (is_deferred_) {
    const DistCsr<T>& reduced = a.eliminated ? *a.eliminated : *given_;
    if (!matrix_ || !matrix_->update(reduced))
      matrix_ = std::make_unique<DeferredMatrix<T>>(reduced, team);
  }
  if (needs_wide) wide_residual_ = executor_->make_residual(*given_);
  if (refines) precise_ = std::make_unique<PreciseMatrix<T>>(*given_, a.properties, team);
  properties_ = a.properties;
  properties_.on_device = !executor_->is_host();
  properties_.product_cycles = comm().reduce(matrix_->cycles());
  set_weights(std::move(a.weights), std::move(a.row_weights));
  dirichlet_ = std::move(a.dirichlet);
  mirrored_dirichlet_ = executor_->mirror(std::span<const DirichletRow<T>>(dirichlet_));
  if (!lay_out_) return;
  shell_ = std::make_unique<ShellOperator<T>>(
      row_map_.owned(), column_map_.owned(),
      [product = std::shared_ptr(lay_out_(a.reduced()))](const T* x, T* y) {
        product->apply(x, y);
      },
      [this](const T* x, T* y) { matrix_->apply_adjoint(x, y); });
}

template <Scalar T>
void System<T>::set_weights(Weights<T> weights, Buffer<Real<T>> row_weights) {
  weights_ = std::move(weights);
  row_weights_ = std::move(row_weights);
  mirrored_weights_ = executor_->mirror(std::span<const Real<T>>(weights_.each));
  mirrored_row_weights_ = executor_->mirror(std::span<const Real<T>>(row_weights_));
}

template <Scalar T>
PrecondMatrix<T> System<T>::matrix(const DistCsr<T>* entries) const {
  if (!matrix_) return {{Csr<T>(), row_map_, column_map_}, nullptr, properties_.hermitian};
  return {entries ? *entries : matrix_->entries(), matrix_.get(), properties_.hermitian};
}

template <Scalar T>
void System<T>::normalise(const T* from, T* r, Real<T> unit, RowScaling scaling) const {
  if (scaling == RowScaling::weighted) {
    range().run(steps::Weigh<T>{r, from, mirrored_weights_.get(), unit});
  } else {
    range().run(steps::Scale<T>{r, from, 1 / unit});
  }
}

template <Scalar T>
Wide<T> System<T>::mean_of(const T* r) const {
  const auto [real, imag] =
      range().run(steps::Mean<T>{r, 1 / static_cast<double>(properties_.rows)});
  return from_parts<T>(real, imag);
}

template <Scalar T>
Norms System<T>::norms_of(const T* r) const {
  if (properties_.is_square()) return two_norms<T>(range(), r, mirrored_weights_.get());
  const Norms of_r = properties_.has_heavy_rows()
                         ? two_norms<T>(range(), r, mirrored_row_weights_.get())
                         : two_norms(range(), r);
  const auto unit = power_of_two_below<Real<T>>(of_r.plain);
  const auto scaled = range().vector();
  const auto gradient = domain().vector();
  normalise(r, scaled.get(), unit, RowScaling::plain);
  op().apply_adjoint(scaled.get(), gradient.get());
  const Norms of_gradient = two_norms<T>(domain(), gradient.get(), mirrored_weights_.get());
  return {of_r.plain, of_gradient.equilibrated * unit, of_gradient.plain / scale() * unit,
          of_r.equilibrated};
}

template <Scalar T>
void System<T>::impose_dirichlet(const T* b, T* x) const {
  if (dirichlet_.empty()) return;
  range().run(steps::SetDirichlet<T>{mirrored_dirichlet_.get(), std::ssize(dirichlet_), b, x});
}

template <Scalar T>
void System<T>::residual(const T* b, const T* x, T* r) const {
  if (wide_residual_) return wide_residual_(b, x, r);
  op().apply(x, r);
  range().run(steps::Residual<T>{r, b});
}

template <Scalar T>
void System<T>::project_residual(T* r) const {
  impose_dirichlet(nullptr, r);
  if (properties_.is_neumann()) range().run(steps::Shift<T>{r, T(mean_of(r))});
}

// Only a solve that has failed asks, so the host does the sums.
template <Scalar T>
double System<T>::backward_error(const T* b, const T* x, const T* r) const {
  const DistCsr<T> matrix = given();
  std::array<Buffer<T>, 3> held;
  b = range().to_host(b, held[0]);
  x = matrix.column_map.ghosted(domain().to_host(x, held[1]), held[2]);
  const auto terms = range().vector();
  range().from_host(terms.get(), [&, a = matrix.local](T* sums) {
    for_rows(a, executor_->team(), [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        Real<T> sum = std::abs(b[i]);
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
          sum += std::abs(a.values[k] * x[a.columns[k]]);
        sums[i] = sum;
      }
    });
  });
  const Norms part = norms_of(r);
  const Norms whole = norms_of(terms.get());
  return std::max(ratio(part.plain, whole.plain), ratio(part.equilibrated, whole.equilibrated));
}

// Block elimination: the Dirichlet rows first, and then what they leave of r.
template <Scalar T>
void System<T>::precondition(const Operator<T>& m, const T* r, T* z) const {
  if (properties_.dirichlet_rows == 0) return m.apply(r, z);
  const auto rest = range().vector();
  clear(z);
  impose_dirichlet(r, z);
  residual(r, z, rest.get());
  impose_dirichlet(nullptr, rest.get());
  m.apply(rest.get(), z);
  impose_dirichlet(r, z);
}

template <Scalar T>
void System<T>::refine_fully(const Operator<T>& m, const T* r, T* z) const {
  const auto rest = range().vector();
  const auto step = range().vector();
  const double size = two_norms<T>(range(), z).plain;
  for (double before = size;;) {
    residual(r, z, rest.get());
    precondition(m, rest.get(), step.get());
    std::transform(z, z + column_map_.owned(), step.get(), z, std::plus());
    const double change = two_norms<T>(range(), step.get()).plain;
    if (!(change < before / 2) || change / before * change <= kEpsilon<T> * size) return;
    before = change;
  }
}

template <Scalar T>
LinearOperator<T> System<T>::callers_adjoint() const {
  if (!properties_.has_adjoint)
    throw Error("a solve with the transpose or the adjoint needs the operator's adjoint");
  return {
      properties_.cols, properties_.rows,
      [this](std::span<const T> x, std::span<T> y) { shell_->apply_adjoint(x.data(), y.data()); },
      [this](std::span<const T> x, std::span<T> y) { shell_->apply(x.data(), y.data()); },
      properties_.hermitian};
}

template <Scalar T>
Status System<T>::iterate(const Setup<T>& setup, RowScaling scaling, const Cycle<T>& cycle,
                          std::optional<const T*> gradient, const Monitor& monitor) const {
  if (setup.method == Method::lsmr) return iterate_lsmr(setup, scaling, cycle, gradient, monitor);
  const auto run = [&](const Operator<T>& a, const Operator<T>& m) {
    return executor_->iterate(setup.method,
                              {a, m, cycle, monitor, setup.restart, properties_.has_entries});
  };
  const std::int64_t rows = row_map_.owned();
  const std::int64_t cols = column_map_.owned();
  if (gradient && properties_.is_tall()) {
    return run(op(), ShellOperator<T>(cols, rows, [&](const T*, T* z) {
                 setup.factors->solve_normal(*gradient, z);
               }));
  }
  if (scaling == RowScaling::plain) return run(op(), *setup.preconditioner());

  // With row weights W, the method runs on W A with M W^-1.
  const Real<T>* const weights = mirrored_weights_.get();
  const auto plain = range().vector();
  const ShellOperator<T> a(rows, cols, [&](const T* x, T* y) {
    op().apply(x, y);
    range().run(steps::ScaleRows<T, const Real<T>*>{y, y, weights});
  });
  const ShellOperator<T> m(cols, rows, [&](const T* r, T* z) {
    range().run(steps::Unweigh<T>{plain.get(), r, weights});
    setup.preconditioner()->apply(plain.get(), z);
  });
  return run(a, m);
}

/// On W A, or else on A over its scale.
template <Scalar T>
Status System<T>::iterate_lsmr(const Setup<T>& setup, RowScaling scaling, Cycle<T> cycle,
                               std::optional<const T*> gradient, const Monitor& monitor) const {
  const Real<T>* const weights = mirrored_weights_.get();
  const auto scale_rows = [&](const T* from, T* to) {
    range().run(scaling == RowScaling::weighted
                    ? AnyStep<T>(steps::ScaleRows<T, const Real<T>*>{to, from, weights})
                    : steps::Scale<T>{to, from, 1 / scale()});
  };
  const auto scaled = range().vector();
  const double least_gradient = kEpsilon<T> * (gradient ? kEpsilon<T> : 1);
  const ShellOperator<T> a(
      row_map_.owned(), column_map_.owned(),
      [&](const T* x, T* y) {
        op().apply(x, y);
        scale_rows(y, y);
      },
      [&](const T* x, T* y) {
        // Only the first product is with r itself, whose part along the columns may be lost in
        // rounding.
        if (const auto given = std::exchange(gradient, std::nullopt)) {
          domain().run(steps::Unweigh<T>{y, *given, weights, scale()});
          return;
        }
        scale_rows(x, scaled.get());
        op().apply_adjoint(scaled.get(), y);
      });
  if (scaling == RowScaling::plain) cycle.unit /= scale();
  const Status status = executor_->iterate(
      setup.method,
      {a, *setup.preconditioner(), cycle, monitor, {}, properties_.has_entries, least_gradient});
  return status == Status::singular && !properties_.is_square() ? Status::halted : status;
}

TREADLE_INSTANTIATE_CLASS(System);

}  // namespace treadle::detail
