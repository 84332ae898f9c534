#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/pool.hpp"
#include "cuda/passes.cuh"
#include "dist/matrix_operator.hpp"

namespace treadle::detail::gpu {

template <DeviceScalar T>
class DeviceSpace;

/// The back end (see krylov/space.hpp) of the current device. Its operators are in operators.cuh.
struct Device {
  static constexpr bool kIsHost = false;
  template <Scalar T>
  using Space = DeviceSpace<T>;
  template <class U>
  using Mirror = DeviceArray<U>;

  template <DeviceScalar T>
  AnyMatrix<T> make_operator(const DistCsr<T>& a) const;
  template <DeviceScalar T>
  ResidualKernel<T> make_residual(const DistCsr<T>& a) const;

  static double room(double /*bytes*/, std::optional<std::int64_t> limit) {
    return static_cast<double>(limit.value_or(free_device_memory()));
  }

  Team team;
  const Stream* stream;  ///< it may change whenever the work on it is over
  std::shared_ptr<Tally> tally = std::make_shared<Tally>();
};

/// The space (see krylov/space.hpp) of a GPU: vectors in its memory, and each pass a kernel on one
/// stream. Only sums come back, and only they wait. It serves one thread at a time.
template <DeviceScalar T>
class DeviceSpace : Reducer {
 public:
  using Vector = typename Pool<T, DeviceArray<T>>::WorkVector;

  DeviceSpace(const IndexMap& map, const Device& device)
      : size_(map.owned()), stream_(*device.stream), tally_(device.tally) {}

  std::int64_t size() const { return size_; }
  Stream stream() const { return stream_; }

  Vector vector() const { return pool_.borrow(size_); }
  void trim() const { pool_.trim(); }

  const T* to_host(const T* vector, Buffer<T>& held) const {
    held = on_host(std::span(vector, size_), stream_);
    return held.data();
  }

  void from_host(T* vector, const std::function<void(T*)>& write) const {
    Buffer<T> values(size_);
    write(values.data());
    copy<T>(values, vector, stream_);
  }

  template <class Step>
    requires std::is_void_v<StepResult<Step>>
  void run(const Step& step) const {
    run_over(size_, step);
  }

  /// For a step with `count` elements of its own.
  template <class Step>
  void run_over(std::int64_t count, const Step& step) const {
    launch(run_pass<Step>, pass_blocks(count), stream_, step, count);
  }

  // NOLINTNEXTLINE(*-type-traits): tuple_size_v would be an error for a step that returns nothing
  template <class Step, std::size_t N = std::tuple_size<StepResult<Step>>::value>
  Partial<N> run(const Step& step) const {
    return summed<N>(blocks(), [&](double* parts) {
      launch(run_summing_pass<Step, N>, blocks(), stream_, step, size_, parts);
    });
  }

  /// The sums of a kernel of `count` blocks, which `queue(room for their parts)` starts.
  template <std::size_t N, class Queue>
  Partial<N> summed(std::int64_t count, const Queue& queue) const {
    Sums<N> sums{};
    queue(tally_->room_for(N, count));
    tally_->total(sums, count, stream_);
    return Partial<N>(sums);
  }

  template <std::size_t N>
  Sums<N> total(const Partial<N>& partial) const {
    return own_sums(partial);
  }

  template <std::size_t N, class Work>
  Sums<N> total_during(const Partial<N>& partial, const Work& work) const {
    work();
    return own_sums(partial);
  }

  std::vector<double> project(std::span<T* const> basis, const T* w) const {
    std::vector<double> dots(basis.size());
    for (std::size_t first = 0; first < basis.size(); first += BasisPart<T>::kMost) {
      const BasisPart<T> part = part_of(basis, first);
      launch(project_on<T>, blocks(), stream_, part, w, size_,
             tally_->room_for(BasisPart<T>::kMost, blocks()));
      tally_->total(std::span(dots).subspan(first, part.count), blocks(), stream_);
    }
    return dots;
  }

  Partial<1> combine(std::span<T* const> basis, std::span<const double> c, T* w) const {
    return summed<1>(blocks(), [&](double* parts) {
      std::size_t first = 0;
      do {  // even for no vectors, since |w| is wanted
        BasisPart<T> part = part_of(basis, first);
        for (int j = 0; j < part.count; ++j) part.factors[j] = static_cast<T>(c[first++]);
        launch(add_multiples<T>, blocks(), stream_, part, w, size_, parts);
      } while (first < basis.size());
    });
  }

 private:
  std::int64_t blocks() const { return pass_blocks(size_); }

  static BasisPart<T> part_of(std::span<T* const> basis, std::size_t first) {
    BasisPart<T> part{
        static_cast<int>(std::min<std::size_t>(basis.size() - first, BasisPart<T>::kMost))};
    std::copy_n(basis.data() + first, part.count, part.vectors);
    return part;
  }

  std::int64_t size_;
  const Stream& stream_;
  Pool<T, DeviceArray<T>> pool_;
  std::shared_ptr<Tally> tally_;
};

}  // namespace treadle::detail::gpu
