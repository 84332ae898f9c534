#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cuda/formats/format.hpp"
#include "cuda/space.cuh"
#include "sparse/csr/transpose.hpp"
#include "sparse/plan.hpp"

namespace treadle::detail::gpu {

/// It keeps the entries on the host too, for later set-ups and for its adjoint.
template <DeviceScalar T>
class DeviceMatrix final : public MatrixOperator<T> {
 public:
  DeviceMatrix(const DistCsr<T>& a, const Device& device)
      : MatrixOperator<T>(a),
        entries_(a.owning(device.team)),
        team_(device.team),
        space_(a.row_map, device),
        format_(make_format(a.local, team_)) {}

  void apply(const T* x, T* y) const override { format_->multiply({x, y}, space_.stream()); }

  std::optional<Partial<1>> apply_dot(const T* x, T* y) const override {
    if (format_->dot_blocks() == 0) return Operator<T>::apply_dot(x, y);
    return space_.template summed<1>(format_->dot_blocks(), [&](auto* parts) {
      format_->multiply({.x = x, .y = y, .dot_parts = parts}, space_.stream());
    });
  }

  void apply_add(T alpha, const T* x, T* y) const override {
    format_->multiply({x, y, alpha, 1}, space_.stream());
  }

  void apply_adjoint(const T* x, T* y) const override {
    if (!adjoint_) adjoint_ = make_format(rows_of(transpose(entries_.local, team_)), team_);
    adjoint_->multiply({x, y}, space_.stream());
  }

  DistCsr<T> entries() const override { return entries_; }
  std::int64_t nonzeros() const override { return entries_.local.nonzeros(); }
  double cycles() const override { return csr_product_cycles<T>(entries_.local); }

 private:
  DistCsr<T> entries_;
  Team team_;
  DeviceSpace<T> space_;
  AnyFormat<T> format_;
  mutable AnyFormat<T> adjoint_;  // a device's space serves one thread at a time
};

namespace wide_steps {

template <DeviceScalar T>
struct Widen {
  double* to;
  const T* from;
  constexpr void operator()(std::int64_t i) const { to[i] = from[i]; }
};

/// r = b - y
template <DeviceScalar T>
struct Subtract {
  T* r;
  const T* b;
  const double* y;
  constexpr void operator()(std::int64_t i) const { r[i] = static_cast<T>(b[i] - y[i]); }
};

}  // namespace wide_steps

template <DeviceScalar T>
AnyMatrix<T> Device::make_operator(const DistCsr<T>& a) const {
  return std::make_unique<DeviceMatrix<T>>(a, *this);
}

/// For a square matrix, of which it stores a copy in double precision.
template <DeviceScalar T>
ResidualKernel<T> Device::make_residual(const DistCsr<T>& a) const {
  const std::shared_ptr format = make_format(Converted<double>(a.local, team).rows(), team);
  const auto space = std::make_shared<DeviceSpace<double>>(a.row_map, *this);
  return [format, space](const T* b, const T* x, T* r) {
    auto wide = space->vector();
    auto image = space->vector();
    space->run(wide_steps::Widen<T>{wide.data(), x});
    format->multiply({wide.data(), image.data()}, space->stream());
    space->run(wide_steps::Subtract<T>{r, b, image.data()});
  };
}

}  // namespace treadle::detail::gpu
