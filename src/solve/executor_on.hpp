#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <variant>

#include "solve/tables.hpp"

namespace treadle::detail {

template <class Backend, Scalar T>
class SpaceOn final : public AnySpace<T> {
 public:
  SpaceOn(const IndexMap& map, const Backend& backend) : space(map, backend) {}

  WorkVector<T> vector() const override {
    const auto held = std::make_shared<typename SpaceOf<Backend, T>::Vector>(space.vector());
    return {held, held->data()};
  }

  Sums<2> run(const AnyStep<T>& any) const override {
    Sums<2> sums{};
    std::visit(
        [&]<class Step>(const Step& step) {
          if constexpr (std::same_as<Step, steps::SetDirichlet<T>>) {
            space.run_over(step.count, step);
          } else if constexpr (std::is_void_v<StepResult<Step>>) {
            space.run(step);
          } else {
            std::ranges::copy(space.total(space.run(step)), sums.begin());
          }
        },
        any);
    return sums;
  }

  void trim() const override { space.trim(); }
  const T* to_host(const T* vector, Buffer<T>& held) const override {
    return space.to_host(vector, held);
  }
  void from_host(T* vector, const std::function<void(T*)>& write) const override {
    space.from_host(vector, write);
  }

  SpaceOf<Backend, T> space;
};

template <class Backend, Scalar T>
class ExecutorOn final : public Executor<T> {
 public:
  ExecutorOn(const IndexMap& rows, const IndexMap& columns, const Backend& backend,
             std::shared_ptr<const Tables<Backend, T>> tables)
      : Executor<T>(backend.team, Backend::kIsHost),
        backend_(backend),
        tables_(std::move(tables)),
        range_(rows, backend),
        other_(columns, backend),
        domain_(rows.global_size() == columns.global_size() ? range_ : other_) {}

  const AnySpace<T>& range() const override { return range_; }
  const AnySpace<T>& domain() const override { return domain_; }

  AnyMatrix<T> make_operator(const DistCsr<T>& a) const override {
    return backend_.make_operator(a);
  }
  ResidualKernel<T> make_residual(const DistCsr<T>& a) const override {
    return backend_.make_residual(a);
  }
  double room(double bytes, std::optional<std::int64_t> limit) const override {
    return Backend::room(bytes, limit);
  }

  AnyPrecond<T> make_precond(Preconditioner id, const PrecondMatrix<T>& a,
                             const PrecondOptions<T>& options) const override {
    return row_of(tables_->preconditioners, id).make(backend_, a, options);
  }

  Status iterate(Method method, const Task<T>& task) const override {
    return row_of(tables_->methods, method).run({task, range_.space, domain_.space});
  }

 private:
  std::shared_ptr<const void> mirror_bytes(std::span<const std::byte> bytes) const override {
    const auto held = std::make_shared<MirrorOf<Backend, std::byte>>(bytes);
    return {held, held->data()};
  }

  Backend backend_;
  std::shared_ptr<const Tables<Backend, T>> tables_;
  SpaceOn<Backend, T> range_;
  SpaceOn<Backend, T> other_;
  const SpaceOn<Backend, T>& domain_;  // a square system has one space, and so one pool of vectors
};

}  // namespace treadle::detail
