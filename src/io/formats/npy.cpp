#include "io/formats/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/bytes/byte_order.hpp"
#include "io/dense.hpp"
#include "io/exact_integers.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

template <class T>
constexpr char kind_of() {
  if constexpr (std::integral<T>) {
    return std::signed_integral<T> ? 'i' : 'u';
  } else {
    return kIsComplex<T> ? 'c' : 'f';
  }
}

/// Whether an element of type From means something as a To. An index must be an integer.
template <class To, class From>
constexpr bool kConverts =
    std::integral<To> ? std::integral<From> : kind_of<To>() == 'c' || kind_of<From>() != 'c';

template <class To, class From>
To converted(From value, const Stream& in) {
  if constexpr (std::integral<To>) {
    if (!std::in_range<To>(value)) {
      in.fail(fmt::format("{} exceeds the {}", value,
                          sizeof(To) == 4 ? "32-bit index limit" : "range of 64-bit integers"));
    }
    return static_cast<To>(value);
  } else if constexpr (std::integral<From>) {
    return static_cast<Real<To>>(value);
  } else if constexpr (kIsComplex<To>) {
    return {converted<Real<To>>(std::real(value), in), converted<Real<To>>(std::imag(value), in)};
  } else {
    const auto result = static_cast<To>(value);
    if (std::isinf(result) && !std::isinf(value)) {
      in.fail(fmt::format("{} is beyond the range of float", value));
    }
    return result;
  }
}

template <class T>
std::span<char> bytes_of(std::span<T> elements) {
  return {reinterpret_cast<char*>(elements.data()), elements.size_bytes()};
}

/// Reads the elements if they are stored as From, and says whether they were.
template <class From, class To>
bool read_if_stored_as(Stream& in, const NpyHeader& header, std::int64_t done, std::span<To> into) {
  if constexpr (kConverts<To, From>) {
    const char kind = header.kind == 'b' ? 'u' : header.kind;
    if (kind != kind_of<From>() || header.width != sizeof(From)) return false;
    if constexpr (std::same_as<From, To>) {
      read_npy_bytes(in, header, done, bytes_of(into));
    } else {
      Buffer<From> stored(std::ssize(into));
      read_npy_bytes(in, header, done, bytes_of(std::span(stored)));
      std::ranges::transform(stored, into.begin(), [&](From v) { return converted<To>(v, in); });
    }
  }
  return kConverts<To, From>;
}

template <class... From, class To>
bool read_if_any_of(Stream& in, const NpyHeader& header, std::int64_t done, std::span<To> into) {
  return (read_if_stored_as<From>(in, header, done, into) || ...);
}

template <Scalar T>
std::vector<T> read_as(Stream& in, const NpyHeader& header, const VectorShape& shape,
                       const Reading& reading) {
  const std::int64_t interleaved = header.by_columns || header.elements == 0 ? 1 : shape.count;
  check_memory(in, header, (interleaved == 1 ? 1 : 2) * sizeof(T));
  std::vector<T> values;
  values.reserve(header.elements);
  do {  // a compressed file may hold far less than it declares, so memory is touched as it fills
    const std::int64_t done = std::ssize(values);
    values.resize(std::min(done + io_tuning::kElementsPerStep, header.elements));
    read_npy_part(in, header, done, std::span(values).subspan(done));
    reading.report_progress();
  } while (std::ssize(values) < header.elements);
  values = by_columns(std::move(values), interleaved);
  check_finite_columns<T>(values, shape.count, in, reading);
  if (reading.exact_integers && (header.kind == 'i' || header.kind == 'u')) {
    check_exact_integers<T>(values, in);
  }
  return values;
}

}  // namespace

void check_memory(const Stream& in, const NpyHeader& header, std::size_t bytes_each) {
  const double bytes = static_cast<double>(header.elements) * static_cast<double>(bytes_each);
  if (const auto cause = objection_to_memory(bytes)) in.fail(*cause);
}

void check_is_vector(const Stream& in, const NpyHeader& header) {
  if (std::ranges::count_if(header.shape, [](std::int64_t size) { return size != 1; }) < 2) return;
  std::string shape;
  for (const auto size : header.shape)
    shape += fmt::format("{}{}", shape.empty() ? "" : " x ", size);
  in.fail(fmt::format("a vector has one column or one row, but this array is {}", shape));
}

void read_npy_bytes(Stream& in, const NpyHeader& header, std::int64_t done, std::span<char> bytes) {
  const std::int64_t got = in.read(bytes);
  if (got < std::ssize(bytes)) {
    in.fail(fmt::format("the file ends early: {} values declared, {} found", header.elements,
                        done + got / header.width));
  }
  if (!header.swapped) return;
  const std::int64_t part = header.kind == 'c' ? header.width / 2 : header.width;
  swap_byte_order(bytes, part);
}

template <class T>
void read_npy_part(Stream& in, const NpyHeader& header, std::int64_t done, std::span<T> into) {
  if (!read_if_any_of<double, float, std::complex<double>, std::complex<float>, std::int64_t,
                      std::int32_t, std::int16_t, std::int8_t, std::uint64_t, std::uint32_t,
                      std::uint16_t, std::uint8_t>(in, header, done, into)) {
    in.fail(fmt::format("NumPy type '{}{}' is not supported for {}", header.kind, header.width,
                        std::integral<T> ? "indices" : "values; save them as float64"));
  }
}

template <class T>
void read_npy_elements(Stream& in, const NpyHeader& header, const Reading& reading,
                       std::span<T> into) {
  for (std::int64_t done = 0; done <= header.elements; done += io_tuning::kElementsPerStep) {
    read_npy_part(
        in, header, done,
        into.subspan(done, std::min(io_tuning::kElementsPerStep, header.elements - done)));
    reading.report_progress();
  }
}

template <std::floating_point R>
DenseColumns<R> read_npy_columns(Stream& in, const NpyHeader& header, const Reading& reading) {
  const bool is_table = header.shape.size() == 2;
  if (!is_table) check_is_vector(in, header);
  const VectorShape shape(is_table ? header.shape[0] : header.elements,
                          is_table ? header.shape[1] : 1, reading);
  if (shape.objection) in.fail(*shape.objection);
  if (reading.yields_complex(in, header.kind == 'c')) {
    return {read_as<std::complex<R>>(in, header, shape, reading), shape.count};
  }
  return {read_as<R>(in, header, shape, reading), shape.count};
}

template <std::floating_point R>
DenseColumns<R> read_npy_columns(Stream& in, const Reading& reading) {
  return read_npy_columns<R>(in, read_npy_header(in), reading);
}

template <class T>
Contents as_npy(std::span<const T> values, std::int64_t count) {
  const std::int64_t rows = std::ssize(values) / count;
  const auto encode = [=](std::int64_t row, std::int64_t end) {
    const auto bytes_at = [&](std::int64_t k) { return reinterpret_cast<const char*>(&values[k]); };
    if (count == 1) return std::string(bytes_at(row), (end - row) * sizeof(T));
    std::string bytes;
    for (; row < end; ++row) {
      for (std::int64_t j = 0; j < count; ++j) bytes.append(bytes_at(j * rows + row), sizeof(T));
    }
    return bytes;
  };
  return {npy_header(kind_of<T>(), sizeof(T), rows, count), rows, encode};
}

template DenseColumns<float> read_npy_columns(Stream&, const NpyHeader&, const Reading&);
template DenseColumns<double> read_npy_columns(Stream&, const NpyHeader&, const Reading&);
template DenseColumns<float> read_npy_columns(Stream&, const Reading&);
template DenseColumns<double> read_npy_columns(Stream&, const Reading&);
template void read_npy_elements(Stream&, const NpyHeader&, const Reading&, std::span<std::int32_t>);
template void read_npy_elements(Stream&, const NpyHeader&, const Reading&, std::span<std::int64_t>);
template void read_npy_part(Stream&, const NpyHeader&, std::int64_t, std::span<std::int64_t>);
template void read_npy_part(Stream&, const NpyHeader&, std::int64_t, std::span<double>);
template Contents as_npy(std::span<const std::int32_t>, std::int64_t);
template Contents as_npy(std::span<const std::int64_t>, std::int64_t);
TREADLE_INSTANTIATE_FUNCTION(read_npy_elements);
TREADLE_INSTANTIATE_FUNCTION(as_npy);

}  // namespace treadle::detail
