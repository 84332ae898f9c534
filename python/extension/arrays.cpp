#include "arrays.hpp"

#include <algorithm>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/arrays.hpp>

#include "bindings.hpp"
#include "call.hpp"

namespace treadle::python {
namespace {

Indices indices_in(const Input& array) {
  Indices indices;
  with_type_among<std::int32_t, std::int64_t>(
      array, [&]<class Index>(Index) { indices = elements<const Index>(array); });
  return indices;
}

/// Both arrays are stored by columns, and `from` is `rows` x `cols`.
template <class T>
void transpose_tiles(const T* from, T* to, std::int64_t rows, std::int64_t cols,
                     const detail::Team& team) {
  // The cache lines that a tile reads across stay in L1 until they are used up.
  constexpr std::int64_t kSide = 256;
  const std::int64_t down = detail::ceil_div(rows, kSide);
  team.for_each(down * detail::ceil_div(cols, kSide), [=](std::int64_t tile) {
    const std::int64_t top = tile % down * kSide;
    const std::int64_t left = tile / down * kSide;
    const std::int64_t right = std::min(left + kSide, cols);
    for (std::int64_t i = top; i < std::min(top + kSide, rows); ++i) {
      for (std::int64_t j = left; j < right; ++j) to[i * cols + j] = from[j * rows + i];
    }
  });
}

void transpose_block(const Input& from, const Output& to, int threads) {
  const Call call({threads});
  detail::check_length("the output", to.size(), from.size());
  const auto size = static_cast<std::int64_t>(from.size());
  if (size == 0) return;
  const std::int64_t cols = vectors_in(from);
  with_scalar_type(from, [&]<Scalar T>(T) {
    transpose_tiles(elements<const T>(from).data(), elements<T>(to).data(), size / cols, cols,
                    detail::Team(threads).sized_for(size));
  });
}

nb::object checked_copy(const Sparse& a) {
  return std::visit([&]<Scalar T>(detail::ValueSpan<T>) { return to_python(a->copy<T>(0)); },
                    a->values);
}

}  // namespace

Sparse::Sparse(detail::ForeignLayout layout, std::int64_t rows, std::int64_t cols, Input major,
               Input minor, Input values)
    : major_(std::move(major)),
      minor_(std::move(minor)),
      values_(std::move(values)),
      matrix_{layout, rows, cols, indices_in(major_), indices_in(minor_)} {
  with_scalar_type(values_, [&]<Scalar T>(T) { matrix_.values = elements<const T>(values_); });
}

nb::object to_python(std::string_view text) {
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "backslashreplace");
}

void bind_arrays(nb::module_& core) {
  using detail::ForeignLayout;
  nb::enum_<ForeignLayout>(core, "Layout")
      .value("csr", ForeignLayout::rows)
      .value("csc", ForeignLayout::columns)
      .value("coo", ForeignLayout::triplets);
  nb::class_<Sparse>(core, "Sparse")
      .def(nb::init<ForeignLayout, std::int64_t, std::int64_t, Input, Input, Input>());
  core.def("checked_copy", checked_copy);
  core.def("transpose", transpose_block);
}

}  // namespace treadle::python
