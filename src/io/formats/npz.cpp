#include "io/formats/npz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include <treadle/core/error.hpp>

#include "io/formats/npy.hpp"
#include "sparse/assemble.hpp"
#include "sparse/checked_rows.hpp"

namespace treadle::detail {
namespace {

template <class T>
Buffer<T> read_array(Stream& in, const NpyHeader& header, const Reading& reading) {
  check_memory(in, header, sizeof(T));
  Buffer<T> array(header.elements);
  read_npy_elements(in, header, reading, std::span(array));
  return array;
}

template <class T>
Buffer<T> read_array(Stream& in, const Reading& reading) {
  return read_array<T>(in, read_npy_header(in), reading);
}

/// Three letters, as bytes or as UTF-32.
std::string read_layout(Stream& in) {
  constexpr std::size_t kLongest = 64;
  read_npy_header(in);
  std::string layout(kLongest, '\0');
  layout.resize(in.read(layout));
  std::erase(layout, '\0');
  return layout;
}

/// The arrays, under SciPy's names.
template <std::floating_point R>
struct Parts {
  std::string format;
  std::optional<Buffer<std::int64_t>> shape;
  std::optional<Buffer<std::int64_t>> indptr;
  std::optional<Buffer<std::int32_t>> indices;
  std::optional<std::variant<Buffer<R>, Buffer<std::complex<R>>>> data;
  std::string_view field;

  void add(Archive::Member& member, const Stream& file, const Reading& reading) {
    Stream& in = member.stream;
    if (member.path == "shape.npy") shape = read_array<std::int64_t>(in, reading);
    if (member.path == "indptr.npy") indptr = read_array<std::int64_t>(in, reading);
    if (member.path == "indices.npy") indices = read_array<std::int32_t>(in, reading);
    if (member.path == "data.npy") read_data(in, reading);
    if (member.path != "format.npy") return;
    format = read_layout(in);
    if (format != "csr" && format != "csc") {
      file.fail(fmt::format("SciPy's {} layout is not supported; save the matrix after .tocsr()",
                            printable(format)));
    }
  }

  void read_data(Stream& in, const Reading& reading) {
    const NpyHeader header = read_npy_header(in);
    field = header.kind == 'f' ? "real" : "integer";
    if (header.kind == 'c') field = "complex";
    if (reading.yields_complex(in, header.kind == 'c')) {
      data = read_array<std::complex<R>>(in, header, reading);
    } else {
      data = read_array<R>(in, header, reading);
    }
  }
};

template <Scalar T>
void check_finite(const Csr<T>& a) {
  const auto bad = std::ranges::find_if_not(a.values(), is_finite<T>);
  if (bad == a.values().end()) return;
  const std::int64_t k = bad - a.values().begin();
  const std::int64_t row = std::ranges::upper_bound(a.offsets(), k) - a.offsets().begin() - 1;
  throw Error(not_finite(*bad, row, a.columns()[k]) + ", counted from 1");
}

/// Errors give the cause alone.
template <Scalar T>
Csr<T> checked_matrix(std::string_view format, std::int64_t rows, CsrArrays<T> arrays,
                      const Reading& reading) {
  const CsrView<T> view{rows, arrays.cols, std::span<const std::int64_t>(arrays.offsets),
                        std::span<const std::int32_t>(arrays.columns), arrays.values};
  Csr<T> a;
  if (format == "csc") {
    constexpr double kBytesPerRow = 2 * sizeof(std::int64_t);  // an offset and a counter
    if (const auto cause = objection_to_memory(kBytesPerRow * static_cast<double>(rows))) {
      throw Error(*cause);
    }
    a = Csr<T>::from_csc(view.rows, view.cols, view.offsets, view.columns, view.values,
                         {.threads = reading.team.size()});
  } else {
    std::ignore = CheckedRows<T>(view, reading.team);  // throws at the first fault
    a = assemble(std::move(arrays), reading.team);
  }
  if (reading.options.finite_only) check_finite(a);
  return a;
}

}  // namespace

template <std::floating_point R>
MatrixFile<R> read_npz(Archive& archive, Archive::Member first, const Stream& file,
                       const Reading& reading) {
  Parts<R> parts;
  for (std::optional member = std::move(first); member; member = archive.next()) {
    parts.add(*member, file, reading);
  }
  if (parts.format.empty() || !parts.shape || !parts.indptr || !parts.indices || !parts.data) {
    file.fail(
        "it lacks one of format, shape, indptr, indices and data, the arrays that "
        "scipy.sparse.save_npz writes");
  }
  const Buffer<std::int64_t>& shape = *parts.shape;
  if (shape.size() != 2) file.fail(fmt::format("a matrix has 2 dimensions, not {}", shape.size()));

  const auto build = [&, &offsets = *parts.indptr,
                      &indices = *parts.indices]<Scalar T>(Buffer<T>& values) -> EitherCsr<R> {
    return checked_matrix<T>(parts.format, shape[0],
                             {shape[1], std::move(offsets), std::move(indices), std::move(values)},
                             reading);
  };
  try {
    return {std::visit(build, *parts.data), parts.field, "general"};
  } catch (const Error& error) {
    file.fail(error.what());
  }
}

template MatrixFile<float> read_npz(Archive&, Archive::Member, const Stream&, const Reading&);
template MatrixFile<double> read_npz(Archive&, Archive::Member, const Stream&, const Reading&);

}  // namespace treadle::detail
