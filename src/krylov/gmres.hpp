// Restarted GMRES (Saad and Schultz) and its flexible form (Saad), preconditioned from the right so
// that it minimises the true residual.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "krylov/cycle.hpp"
#include "krylov/tuning.hpp"

namespace treadle::detail {

struct Restart {
  int length = 0;
  int longest = 0;        ///< the length doubles up to this, after each round that gains little
  bool flexible = false;  ///< FGMRES: M may vary, at the price of a second basis
};

namespace gmres_parts {

/// Vectors that are borrowed only when they are first needed.
template <class Space, Scalar T>
class Basis {
 public:
  explicit Basis(const Space& space) : space_(space) {}

  T* operator[](std::size_t j) {
    if (j == held_.size()) vectors_.push_back(held_.emplace_back(space_.vector()).data());
    return vectors_[j];
  }
  std::span<T* const> first(std::size_t count) const { return std::span(vectors_).first(count); }

 private:
  const Space& space_;
  std::vector<typename Space::Vector> held_;
  std::vector<T*> vectors_;
};

/// Minimises |beta e1 - H y| as the columns of the Hessenberg matrix H come in, by Givens
/// rotations.
template <Scalar W>
class Hessenberg {
 public:
  explicit Hessenberg(double beta) : g_{beta} {}

  std::size_t columns() const { return triangle_.size(); }
  double residual() const { return std::abs(g_.back()); }

  /// Takes a column, and the entry below its diagonal. Refuses one that depends on the others.
  bool add(std::vector<W> h, double below, double epsilon) {
    double size = below;
    for (std::size_t i = 0; i < columns(); ++i) {
      rotate(rotations_[i], h[i], h[i + 1]);
      size = std::max(size, std::abs(h[i]));
    }
    const double pivot = std::hypot(std::abs(h.back()), below);
    if (!(pivot > epsilon * size)) return false;
    rotations_.push_back({h.back() / pivot, below / pivot});
    h.back() = pivot;
    g_.emplace_back();
    rotate(rotations_.back(), g_[columns()], g_.back());
    triangle_.push_back(std::move(h));
    return true;
  }

  std::vector<W> solution() const {
    std::vector<W> y(g_.begin(), g_.end() - 1);
    for (std::size_t j = columns(); j-- > 0;) {
      y[j] /= triangle_[j][j];
      for (std::size_t i = 0; i < j; ++i) y[i] -= triangle_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Rotation {
    W c;
    double s;
  };

  static void rotate(const Rotation& by, W& upper, W& lower) {
    const W top = std::exchange(upper, conjugate(by.c) * upper + by.s * lower);
    lower = by.c * lower - by.s * top;
  }

  std::vector<std::vector<W>> triangle_;  // by columns
  std::vector<Rotation> rotations_;
  std::vector<W> g_;
};

/// Classical Gram-Schmidt, in two passes over the basis, and once more if w nearly cancelled.
/// Returns the parts of w along the basis, and the norm of the rest.
template <class Space, Scalar T>
auto orthogonalise(const Space& space, std::span<T* const> basis, T* w) {
  std::vector<Wide<T>> h(basis.size());
  double rest = 0;
  for (int round = 0; round < 2; ++round) {
    std::vector<Wide<T>> parts = space.project(basis, w);
    double removed = 0;
    for (std::size_t j = 0; j < h.size(); ++j) {
      h[j] += parts[j];
      removed += std::norm(parts[j]);
      parts[j] = -parts[j];
    }
    rest = space.total(space.combine(basis, parts, w))[0];
    if (rest >= tuning::kReorthogonalise * removed) break;
  }
  return std::pair(std::move(h), std::sqrt(rest));
}

/// Grows the basis by a vector, which is left without its normalisation if the round ends here.
template <class Space, Scalar T>
std::optional<Status> arnoldi_step(const Space& space, std::span<T* const> basis, T* w,
                                   Hessenberg<Wide<T>>& hessenberg, const Monitor& monitor) {
  auto [h, below] = orthogonalise(space, basis, w);
  if (!hessenberg.add(std::move(h), below, kEpsilon<T>)) {
    return std::isfinite(below) ? Status::singular : Status::overflow;
  }
  if (!monitor({hessenberg.residual()}) || below == 0) return Status::halted;
  space.run(steps::Scale<T>{w, w, Real<T>(1 / below)});
  return std::nullopt;
}

}  // namespace gmres_parts

/// For any square A.
template <class Space, Scalar T>
Status gmres(const Space& space, const Operator<T>& a, const Operator<T>& m, Restart restart,
             const Cycle<T>& cycle, const Monitor& monitor) {
  using namespace gmres_parts;
  Basis<Space, T> v(space);
  Basis<Space, T> z(space);

  for (double beta = norm_of(space, cycle.r); beta > 0;) {
    Hessenberg<Wide<T>> hessenberg(beta);
    std::optional<Status> status;
    space.run(steps::Scale<T>{v[0], cycle.r, Real<T>(1 / beta)});
    for (int j = 0; j < restart.length && !status; ++j) {
      T* const direction = z[restart.flexible ? j : 0];
      T* const w = v[j + 1];
      m.apply(v[j], direction);
      a.apply(direction, w);
      status = arnoldi_step(space, v.first(j + 1), w, hessenberg, monitor);
    }

    const std::vector<Wide<T>> y = hessenberg.solution();
    T* const sum = v[y.size()];  // the last vector is no part of the solution
    space.run(steps::Clear<T>{sum});
    space.total(space.combine((restart.flexible ? z : v).first(y.size()), y, sum));
    if (!restart.flexible) m.apply(sum, z[0]);
    const T* const correction = restart.flexible ? sum : z[0];
    T* const image = v[y.empty() ? 1 : 0];
    a.apply(correction, image);
    const double left = cycle.move(space, correction, image) / beta;
    if (status) return *status;

    if (!(left < tuning::kNoGmresGain) && restart.length >= restart.longest) return Status::stalled;
    if (!(left < tuning::kLittleGmresGain))
      restart.length = std::min(2 * restart.length, restart.longest);
    beta *= left;
  }
  return Status::halted;
}

}  // namespace treadle::detail
