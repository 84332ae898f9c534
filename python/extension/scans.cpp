#include <nanobind/stl/optional.h>

#include <treadle/scan/recurrence.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "scan/along_axis.hpp"
#include "scan/by_group.hpp"

namespace treadle::python {
namespace {

using detail::ScanKind;
using GridInput = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cpu>;
using GridOutput = nb::ndarray<nb::ndim<3>, nb::c_contig, nb::device::cpu>;

/// Scans the middle axis. `marks` are head flags or, if there is a count of `groups`, their
/// numbers.
template <class Op, class... Types>
void scan_grid(const GridInput& in, const GridOutput& out, const std::optional<Input>& marks,
               std::uint64_t groups, bool exclusive, int threads) {
  const Call call({threads});
  const detail::Axes axes{in.shape_ptr()[0], in.shape_ptr()[1], in.shape_ptr()[2]};
  if (marks) detail::check_length("the array of marks", marks->size(), axes.length);
  const std::uint8_t* const flags =
      marks && groups == 0 ? elements<const std::uint8_t>(*marks).data() : nullptr;
  with_type_among<Types...>(in, [&]<class T>(T) {
    const auto from = elements<const T>(in);
    const auto to = elements<T>(out);
    detail::check_output(from, to);
    const detail::Team team(threads);
    if (marks && groups > 0) {
      const ScanKind kind = exclusive ? ScanKind::exclusive : ScanKind::inclusive;
      const std::uint64_t* const numbers = elements<const std::uint64_t>(*marks).data();
      detail::GroupScan<T, Op>{kind, axes, from.data(), to.data(), numbers, groups}.run(team);
    } else if (exclusive) {
      detail::AxisScan<ScanKind::exclusive, T, Op>{axes, from.data(), to.data(), flags}.run(team);
    } else {
      detail::AxisScan<ScanKind::inclusive, T, Op>{axes, from.data(), to.data(), flags}.run(team);
    }
  });
}

// Signed sums and products wrap to the same bits as unsigned ones, and come as those.
template <class Op>
constexpr auto kArithmeticScan = scan_grid<Op, std::uint32_t, std::uint64_t, float, double,
                                           std::complex<float>, std::complex<double>>;
template <class Op>
constexpr auto kComparingScan =
    scan_grid<Op, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t, float, double>;

void recur(const Input& a, const Input& b, const Output& y, const Input& initial, int threads) {
  const Call call({threads});
  detail::check_length("the initial value", initial.size(), 1);
  with_scalar_type(y, [&]<Scalar T>(T) {
    linear_recurrence(elements<const T>(a), elements<const T>(b), elements<T>(y),
                      elements<const T>(initial).front(), {threads});
  });
}

}  // namespace

void bind_scans(nb::module_& core) {
  const auto define = [&](const char* name, auto scan) {
    core.def(name, scan, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
  };
  define("cumsum", kArithmeticScan<Sum>);
  define("cumprod", kArithmeticScan<Product>);
  define("cummin", kComparingScan<Min>);
  define("cummax", kComparingScan<Max>);
  core.def("linear_recurrence", recur);
}

}  // namespace treadle::python
