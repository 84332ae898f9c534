// Pipelined conjugate gradients (Ghysels and Vanroose). An iteration has one global sum, which
// travels while M and A are applied.
#pragma once

#include "krylov/cg.hpp"
#include "krylov/tuning.hpp"

namespace treadle::detail {
namespace pipelined_steps {

/// With u = M r and w = A u, and likewise s = A p, q = M s and z = A q.
template <Scalar T>
struct Vectors {
  T *x, *r, *u, *w, *p, *s, *q, *z;
};

/// Returns r . u, the three terms of the next p . A p, and |factor r|^2
template <Scalar T>
struct Measure {
  Vectors<T> v;
  double factor;

  constexpr Sums<5> operator()(std::int64_t i) const {
    return {real_dot(v.r[i], v.u[i]), real_dot(v.u[i], v.w[i]), real_dot(v.u[i], v.s[i]),
            real_dot(v.p[i], v.s[i]), squared(v.r[i], factor)};
  }
};

/// With m = M w and n = A m: the next direction and the step along it, measured.
template <Scalar T>
struct Advance {
  Measure<T> measure;
  const T* m;
  const T* n;
  Real<T> alpha, beta, unit;

  constexpr auto inputs() const {
    const Vectors<T>& v = measure.v;
    return std::tuple(v.x, v.r, v.u, v.w, v.p, v.s, v.q, v.z, m, n);
  }
  constexpr Sums<5> operator()(std::int64_t i) const {
    const Vectors<T>& v = measure.v;
    v.x[i] += unit * (alpha * (v.p[i] = v.u[i] + beta * v.p[i]));
    v.r[i] -= alpha * (v.s[i] = v.w[i] + beta * v.s[i]);
    v.u[i] -= alpha * (v.q[i] = m[i] + beta * v.q[i]);
    v.w[i] -= alpha * (v.z[i] = n[i] + beta * v.z[i]);
    return measure(i);
  }
};

/// The scalars of `cg`, from the sums of a Measure.
template <Scalar T>
struct Lengths {
  /// Those of the step after this one.
  Lengths next(const Sums<5>& sums) const {
    const auto [r_u, u_w, u_s, p_s, r_r] = sums;
    Lengths then{.rho = r_u, .beta = rho == 0 ? 0 : r_u / rho, .typical = typical};
    then.p_a_p = u_w + then.beta * (2 * u_s + then.beta * p_s);
    then.p_m_p = r_u + p_m_p * then.beta * then.beta;
    if (typical == 0) then.typical = then.p_a_p == 0 ? 1 : then.p_a_p / then.p_m_p;
    return then;
  }

  std::optional<Status> fault() const {
    if (beta > 0 && std::abs(rho) <= cg_steps::kUnderflow<T>) return Status::halted;
    const bool m_is_definite = beta >= 0 && std::abs(rho) > 0;  // a NaN makes it false
    if (!m_is_definite) return Status::breakdown;
    return cg_steps::fault_in<T>(p_a_p / p_m_p / typical);
  }

  double rho = 0, beta = 0, p_a_p = 0, p_m_p = 0, typical = 0;
};

}  // namespace pipelined_steps

/// For what `cg` takes. Besides A and M, an iteration moves 18 vectors in 1 pass.
///
/// The recurrences for products amplify rounding errors. So the products are formed anew (residual
/// replacement) now and then, once r has fallen far, and before A or M is blamed for anything.
template <class Space, Scalar T>
Status pipelined_cg(const Space& space, const Operator<T>& a, const Operator<T>& m,
                    const Cycle<T>& cycle, const Monitor& monitor) {
  using namespace pipelined_steps;
  using R = Real<T>;
  auto held = std::array{space.vector(), space.vector(), space.vector(), space.vector(),
                         space.vector(), space.vector(), space.vector(), space.vector()};
  const Vectors<T> v{cycle.x,        cycle.r,        held[0].data(), held[1].data(),
                     held[2].data(), held[3].data(), held[4].data(), held[5].data()};
  T* const m_w = held[6].data();
  T* const a_m_w = held[7].data();
  const Measure<T> measure{v, cycle.to_norm_one};
  int age = 0;  // of the products, in iterations
  const auto renew = [&] {
    a.apply(v.p, v.s);
    m.apply(v.s, v.q);
    a.apply(v.q, v.z);
    m.apply(v.r, v.u);
    a.apply(v.u, v.w);
    age = 0;
    return space.run(measure);
  };

  for (T* const vector : std::array{v.p, v.s, v.q, v.z}) space.run(steps::Clear<T>{vector});
  m.apply(v.r, v.u);
  a.apply(v.u, v.w);
  auto partial = space.run(measure);
  Lengths<T> last;
  double renewed_rho = 0;
  for (bool has_moved = false;;) {
    const Sums<5> sums = space.total_during(partial, [&] {
      m.apply(v.w, m_w);
      a.apply(m_w, a_m_w);
    });
    if (has_moved && !monitor({std::sqrt(sums.back()) / cycle.to_norm_one})) return Status::halted;

    const Lengths<T> now = last.next(sums);
    const std::optional<Status> fault = now.fault();
    if (age == 0 && fault) return *fault;
    if (age == 0) renewed_rho = now.rho;
    has_moved = !fault;
    if (has_moved) {
      const auto alpha = static_cast<R>(now.rho / now.p_a_p);
      partial = space.run(Advance<T>{measure, m_w, a_m_w, alpha, R(now.beta), cycle.unit});
      last = now;
    }
    if (fault || ++age == tuning::kReplacementPeriod<T> ||
        now.rho / renewed_rho < tuning::kReplacementFall<T>)
      partial = renew();
  }
}

}  // namespace treadle::detail
