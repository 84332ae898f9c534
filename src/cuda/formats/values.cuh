// The values of a format on a device: in full, or as one-byte codes where few differ.
#pragma once

#include <cuda_runtime.h>

#include <span>

#include "cuda/array.hpp"
#include "cuda/tuning.hpp"
#include "sparse/formats/dictionary.hpp"

namespace treadle::detail::gpu {

// A product reads a matrix once, so __ldcs keeps it from pushing x out of the cache.

template <DeviceScalar T>
struct FullValues {
  const T* values;
  __device__ T operator[](std::int64_t i) const { return __ldcs(values + i); }
};

template <DeviceScalar T>
struct CodedValues {
  const std::uint8_t* codes;
  const T* table;
  __device__ T operator[](std::int64_t i) const { return __ldg(table + __ldcs(codes + i)); }
};

template <DeviceScalar T>
class StoredValues {
 public:
  StoredValues(std::span<const T> values, const Team& team) {
    const auto dictionary = Dictionary<T>::of(values, team);
    if (!dictionary) {
      table_ = DeviceArray<T>(values);
      return;
    }
    Buffer<std::uint8_t> codes(std::ssize(values));
    team.for_ranges(codes.size(), tuning::kGpuEncodeGrain, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) codes[i] = dictionary->code_of(values[i]);
    });
    codes_ = DeviceArray<std::uint8_t>(codes);
    table_ = DeviceArray<T>(std::span(dictionary->table(), dictionary->size()));
  }

  bool is_coded() const { return codes_.size() > 0; }
  std::int64_t bytes() const { return table_.bytes() + codes_.bytes(); }

  /// Calls `use` with what a kernel reads them through.
  template <class Use>
  void visit(const Use& use) const {
    if (is_coded()) {
      use(CodedValues<T>{codes_.data(), table_.data()});
    } else {
      use(FullValues<T>{table_.data()});
    }
  }

 private:
  DeviceArray<T> table_;  // or all values, if there are no codes
  DeviceArray<std::uint8_t> codes_;
};

}  // namespace treadle::detail::gpu
