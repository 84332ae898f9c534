#include "cuda/system.hpp"

#include <treadle/core/error.hpp>

#include "cuda/formats/format.hpp"
#include "cuda/preconditioners.cuh"
#include "solve/krylov_methods.hpp"
#include "sparse/csr/faults.hpp"

namespace treadle::detail::gpu {
namespace {
namespace device_steps {

/// For each boundary row: x = b / its diagonal, or 0 without a b.
template <DeviceScalar T>
struct SetBoundary {
  const typename Boundary<T>::Row* rows;
  const T* b;
  T* x;

  constexpr void operator()(std::int64_t k) const {
    const std::int64_t i = rows[k].index;
    x[i] = b != nullptr ? b[i] / rows[k].diagonal : T{};
  }
};

template <DeviceScalar T>
struct Widen {
  double* to;
  const T* from;
  constexpr void operator()(std::int64_t i) const { to[i] = from[i]; }
};

/// r = b - y, which may be in place
template <DeviceScalar T>
struct Residual {
  T* r;
  const T* b;
  const double* y;
  constexpr void operator()(std::int64_t i) const { r[i] = static_cast<T>(b[i] - y[i]); }
};

/// Returns x . y
template <DeviceScalar T>
struct RealDot {
  const T* x;
  const T* y;
  constexpr Sums<1> operator()(std::int64_t i) const { return {real_dot(x[i], y[i])}; }
};

}  // namespace device_steps

/// The caller's own matrix in double precision, where the one that the methods see will not do to
/// judge them by.
template <DeviceScalar T>
struct GivenMatrix {
  GivenMatrix(const Rows<T>& a, const Team& team) : x(a.cols), y(a.rows) {
    const std::vector<double> values(a.values, a.values + a.nonzeros());
    format = make_format(Rows<double>{a, values.data()}, team);
  }

  AnyFormat<double> format;
  DeviceArray<double> x;
  DeviceArray<double> y;
};

template <DeviceScalar T>
class DeviceSystem final : public SystemOn<DeviceSpace<T>, T> {
 public:
  using Space = DeviceSpace<T>;
  using Scaling = DeviceScaling<T>;

  DeviceSystem(const Examination<T>& a, const Team& team, const Stream& stream)
      : SystemOn<Space, T>(a.facts, {}),
        on_host_(a),
        team_(team),
        space_(a.facts.rows, stream),
        matrix_(make_format(a.rows(), team)),
        given_(kIsSingle<T> || a.condensed ? std::make_unique<GivenMatrix<T>>(a.given, team)
                                           : nullptr),
        weights_(a.weights.each),
        boundary_(a.boundary.rows()) {
    if (!a.is_to_refine) return;
    this->precise_ = std::make_unique<PreciseMatrix<T>>(a.given, a.facts, Portion(), team);
  }

  const Space& range() const override { return space_; }
  const Space& domain() const override { return space_; }
  const T* weights() const override { return weights_.data(); }

  const T* on_host(const T* vector, Buffer<T>& held) const override {
    held = fetched(vector);
    return held.data();
  }

  void set_on_host(T* vector, const std::function<void(T*)>& write) const override {
    Buffer<T> values(space_.size());
    write(values.data());
    gpu::copy<T>(values, vector, space_.stream());
  }

  void multiply(const T* x, T* y) const { matrix_->multiply({x, y}, space_.stream()); }

  Partial<Space, 1> multiply_dot(const T* x, T* y) const {
    if (matrix_->dot_blocks() == 0) {
      multiply(x, y);
      return space_.run(device_steps::RealDot<T>{x, y});
    }
    return space_.template summed<1>(matrix_->dot_blocks(), [&](auto* parts) {
      matrix_->multiply({.x = x, .y = y, .dot_parts = parts}, space_.stream());
    });
  }

  Norms norms_of(const T* r) const override { return this->weighted_norms(space_, r, weights()); }

  void check_is_finite(std::string_view name, std::span<const T> vector,
                       std::int64_t first) const override {
    if (std::isfinite(norms_of(vector.data()).plain)) return;
    check_finite<T>(name, fetched(vector.data()), first);
  }

  void settle(const T* b, T* x) const override {
    space_.run_over(boundary_.size(), device_steps::SetBoundary<T>{boundary_.data(), b, x});
  }

  void residual(const T* b, const T* x, T* r) const override {
    if (given_) {
      space_.run(device_steps::Widen<T>{given_->x.data(), x});
      given_->format->multiply({given_->x.data(), given_->y.data()}, space_.stream());
      space_.run(device_steps::Residual<T>{r, b, given_->y.data()});
    } else if constexpr (!kIsSingle<T>) {
      multiply(x, r);
      space_.run(device_steps::Residual<T>{r, b, r});
    }
  }

  void make_reducible(T* r) const override {
    settle(nullptr, r);
    this->leave_null_space(r);
  }

  // Only a solve that has failed asks, so the host does the sums.
  double backward_error(const T* b, const T* x, const T* r) const override {
    auto sent = space_.vector();
    set_on_host(sent.data(), [&](T* terms) {
      sum_sizes(on_host_.given, fetched(x).data(), fetched(b).data(), terms, team_);
    });
    return this->share_of(sent.data(), r);
  }

  Stage<T> make_stage(const Rung& rung, const Rows<T>* /*rows*/, const Wishes<T>& wishes,
                      double /*lu_flops*/) const override {
    const SolverOptions& options = wishes.options;
    const auto room = [&](double /*wanted*/) {
      return static_cast<double>(options.max_memory.value_or(free_device_memory()));
    };
    const UnitBytes bytes{.vector = static_cast<double>(sizeof(T) * space_.size())};
    Stage<T> stage{rung.method};
    if (find_room(stage, rung, space_.size(), options.restart, bytes, room)) {
      stage.inverse = preconditioner(rung);
    } else if (!options.max_memory) {
      throw Error("there is too little device memory for " + std::string(name(rung.method)) + ". " +
                  stage.detail);
    }
    return stage;
  }

  Ending run_method(const Stage<T>& stage, RowScaling scaling, const Cycle<T>& cycle,
                    std::optional<const T*> /*gradient*/,
                    const LsmrMonitor& monitor) const override {
    return run_krylov(*this, stage, scaling, cycle, [&](double norm) { return monitor(norm, 1); });
  }

 private:
  Buffer<T> fetched(const T* vector) const {
    return gpu::on_host(std::span(vector, space_.size()), space_.stream());
  }

  AnyInverse<T> preconditioner(const Rung& rung) const {
    if (rung.preconditioner != Preconditioner::chebyshev) {
      return std::make_unique<Scaling>(space_, factors_for(rung));
    }
    const Rows<T> a = on_host_.rows();
    const Matrix<T> for_spectrum = MatrixAccess<T>::make(a, team_);
    const Chebyshev<T> polynomial({a, for_spectrum, on_host_.facts.hermitian, team_},
                                  kWideChebyshev);
    return std::make_unique<DeviceChebyshev<T, DeviceSystem>>(space_, *this, polynomial);
  }

  DiagonalFactors<T> factors_for(const Rung& rung) const {
    const Rows<T> a = on_host_.rows();
    if (rung.preconditioner == Preconditioner::jacobi) {
      if (is_lanczos(rung.method)) return jacobi_factors(a, this->ranks(), team_);
      return {inverse_diagonal(a, team_)};
    }
    if (is_cg(rung.method)) return identity_factors(a, this->ranks(), team_);
    return {.uniform = 1 / power_of_two_below<T>(on_host_.weights.largest_entry)};
  }

  const Examination<T>& on_host_;
  Team team_;
  Space space_;
  AnyFormat<T> matrix_;
  std::unique_ptr<GivenMatrix<T>> given_;
  DeviceArray<T> weights_;
  DeviceArray<typename Boundary<T>::Row> boundary_;
};

}  // namespace

template <DeviceScalar T>
std::unique_ptr<System<T>> make_system(const Examination<T>& a, const Team& team,
                                       const Stream& stream) {
  return std::make_unique<DeviceSystem<T>>(a, team, stream);
}

#define TREADLE_INSTANTIATE(T)                                                        \
  template std::unique_ptr<System<T>> make_system(const Examination<T>&, const Team&, \
                                                  const Stream&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail::gpu
