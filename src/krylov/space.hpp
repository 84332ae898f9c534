// What a Krylov method or a preconditioner knows of where it runs.
//
// A space knows where vectors live, and how partial sums become global ones:
//
//   space.vector()                  a work vector, whose elements are at data()
//   space.run(step)                 step(i) for every element, as one pass; a Partial if it sums
//   space.run_over(count, step)     the same for a step with elements of its own, and no sums
//   space.total(partial)            the Sums over the whole space
//   space.total_during(partial, f)  the same, and calls f while the sums travel
//   space.project(basis, w)         conj(v) . w for each v of a basis, in one pass, totalled
//   space.combine(basis, c, w)      w += sum of c[j] basis[j], in one pass; |w|^2 as a Partial
//   space.to_host(v, held)          v where the host can read it, which may be a copy in `held`
//   space.from_host(v, write)       has write(values) set all of v, or of a stand-in on the host
//
// A step is a small struct of pointers and numbers with a constexpr call operator, so that a device
// can run it too. step(i) touches only element i of each vector. A step that runs in every
// iteration also lists the vectors that it reads in `inputs()`, for the space to fetch ahead.
//
// A back end (Host, or gpu::Device) is a space for each scalar type, and a way to make operators:
//
//   SpaceOf<Backend, T>(map, backend)  the space of the vectors that an IndexMap describes
//   MirrorOf<Backend, U>(span)         a host array where steps can read it; it may be borrowed
//   backend.make_operator(a)           a DistCsr, stored for products
//   backend.make_residual(a)           r = b - A x, summed in double precision
//   backend.room(bytes, limit)         the memory that a job of so many bytes may take
//   backend.team                       the threads for set-ups, which always run on the host
//   Backend::kIsHost                   whether its memory is the host's
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>

#include "comm/partial.hpp"
#include "core/scalar.hpp"

namespace treadle::detail {

template <class Step>
using StepResult = std::invoke_result_t<Step, std::int64_t>;

/// r = b - A x
template <Scalar T>
using ResidualKernel = std::function<void(const T* b, const T* x, T* r)>;

template <class Backend, Scalar T>
using SpaceOf = typename Backend::template Space<T>;

template <class Backend, class U>
using MirrorOf = typename Backend::template Mirror<U>;

}  // namespace treadle::detail
