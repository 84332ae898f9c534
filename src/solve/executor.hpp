// A back end with its type erased, so that only methods and preconditioners are compiled for each
// back end, and the drivers once. executor_on.hpp has the one implementation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "direct/methods/direct_solver.hpp"
#include "krylov/gmres.hpp"
#include "solve/steps.hpp"
#include "solve/traits.hpp"

namespace treadle::detail {

template <Scalar T>
using WorkVector = std::shared_ptr<T>;

/// A space (see krylov/space.hpp) that runs the steps in steps.hpp, and totals their sums at once.
template <Scalar T>
class AnySpace {
 public:
  AnySpace() = default;
  AnySpace(const AnySpace&) = delete;
  AnySpace& operator=(const AnySpace&) = delete;
  virtual ~AnySpace() = default;

  virtual WorkVector<T> vector() const = 0;
  /// Frees the work vectors that are not in use.
  virtual void trim() const = 0;
  /// Sums that the step does not have are 0.
  virtual Sums<2> run(const AnyStep<T>& step) const = 0;
  virtual const T* to_host(const T* vector, Buffer<T>& held) const = 0;
  virtual void from_host(T* vector, const std::function<void(T*)>& write) const = 0;
};

/// One cycle of a method on A with M.
template <Scalar T>
struct Task {
  const Operator<T>& a;
  const Operator<T>& m;
  const Cycle<T>& cycle;
  const Monitor& monitor;
  Restart restart;
  bool has_entries;           ///< or else A is the caller's operator
  double least_gradient = 0;  ///< see lsmr
};

/// A back end and its tables, for one system.
template <Scalar T>
class Executor {
 public:
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  const Team& team() const { return team_; }
  bool is_host() const { return is_host_; }

  /// The spaces of b and of x.
  virtual const AnySpace<T>& range() const = 0;
  virtual const AnySpace<T>& domain() const = 0;

  /// A host array where steps can read it. It may be borrowed.
  template <class U>
  std::shared_ptr<const U> mirror(std::span<const U> array) const {
    return std::static_pointer_cast<const U>(mirror_bytes(std::as_bytes(array)));
  }

  virtual AnyMatrix<T> make_operator(const DistCsr<T>& a) const = 0;
  virtual ResidualKernel<T> make_residual(const DistCsr<T>& a) const = 0;
  virtual double room(double bytes, std::optional<std::int64_t> limit) const = 0;

  virtual AnyPrecond<T> make_precond(Preconditioner id, const PrecondMatrix<T>& a,
                                     const PrecondOptions<T>& options) const = 0;
  virtual Status iterate(Method method, const Task<T>& task) const = 0;

 protected:
  Executor(const Team& team, bool is_host) : team_(team), is_host_(is_host) {}

 private:
  virtual std::shared_ptr<const void> mirror_bytes(std::span<const std::byte> bytes) const = 0;

  Team team_;
  bool is_host_;
};

template <Scalar T>
using AnyExecutor = std::unique_ptr<const Executor<T>>;

template <Scalar T>
AnyExecutor<T> host_executor(const IndexMap& rows, const IndexMap& columns, const Team& team);

/// Of a direct method.
template <Scalar T>
DirectFactory<T> direct_factory(Method method);

}  // namespace treadle::detail
