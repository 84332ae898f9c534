#include "io/dense.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <treadle/core/error.hpp>

#include "sparse/csr/build_rows.hpp"

namespace treadle::detail {

VectorShape::VectorShape(std::int64_t rows, std::int64_t cols, const Reading& reading)
    : length(rows), count(cols) {
  const LoadOptions& options = reading.options;
  const std::int64_t needed = options.length.value_or(-1);
  const bool is_row = reading.keeps_shape || (options.several_columns && needed == 1);
  if (rows == 1 && !is_row) std::swap(length, count);
  if (count == 0 || (count > 1 && !options.several_columns)) {
    objection =
        fmt::format("a vector has one column or one row, but this array is {} x {}", rows, cols);
  } else if (options.length && length != needed && count == 1) {
    objection =
        fmt::format("the vector has length {}, but the matrix needs length {}", length, needed);
  } else if (options.length && length != needed) {
    objection = fmt::format("its {} columns have length {}, but the matrix needs length {}{}",
                            count, length, needed, count == needed ? "; transpose it" : "");
  }
}

template <Scalar T>
Csr<T> without_zeros(std::span<const T> values, std::int64_t count, const Team& team) {
  const std::int64_t rows = std::ssize(values) / count;
  if (std::max(rows, count) > kMaxDimension) {
    throw Error(fmt::format("a {} x {} matrix exceeds the 32-bit index limit", rows, count));
  }
  const auto is_kept = [](T value) { return !same_bits(value, T{}); };
  return build_rows<T>({rows, count, std::ranges::count_if(values, is_kept)}, team, [&] {
    return [&](std::int64_t i, RowWriter<T>& out) {
      for (std::int64_t j = 0; j < count; ++j) {
        if (is_kept(values[j * rows + i])) out.add(j, values[j * rows + i]);
      }
    };
  });
}

template <std::floating_point R>
MatrixFile<R> as_matrix(AnyFile<R> contents, const Stream& in, const Reading& reading) {
  const auto* const array = std::get_if<DenseColumns<R>>(&contents);
  if (!array) return std::get<MatrixFile<R>>(std::move(contents));
  const auto sparse = [&]<Scalar T>(const std::vector<T>& values) -> MatrixFile<R> {
    return {without_zeros<T>(values, array->count, reading.team),
            name_of(kIsComplex<T> ? Field::complex : Field::real), "general"};
  };
  try {
    return std::visit(sparse, array->values);
  } catch (const Error& error) {
    in.fail(error.what());
  }
}

template <std::floating_point R>
DenseColumns<R> as_columns(AnyFile<R> contents, const Stream& in, const Reading& reading) {
  const auto checked_count = [&](std::int64_t rows, std::int64_t cols) {
    const VectorShape shape(rows, cols, reading);
    if (shape.objection) in.fail(*shape.objection);
    return shape.count;
  };
  auto* const file = std::get_if<MatrixFile<R>>(&contents);
  if (file && !file->rhs) {
    const auto dense = [&]<Scalar T>(const Csr<T>& a) -> DenseColumns<R> {
      const std::int64_t count = checked_count(a.rows(), a.cols());
      const double bytes = static_cast<double>(a.rows() * a.cols()) * sizeof(T);
      if (const auto cause = objection_to_memory(bytes)) in.fail(*cause);
      return {by_columns(a), count};
    };
    return std::visit(dense, file->csr);
  }
  DenseColumns<R>& array = file && file->rhs ? *file->rhs : std::get<DenseColumns<R>>(contents);
  array.count = checked_count(array.length(), array.count);
  return std::move(array);
}

template <Scalar T>
void check_finite_columns(std::span<const T> values, std::int64_t count, const Stream& in,
                          const Reading& reading) {
  if (!reading.options.finite_only) return;
  const auto bad = std::ranges::find_if_not(values, is_finite<T>);
  if (bad == values.end()) return;
  const std::int64_t k = bad - values.begin();
  const std::int64_t length = std::ssize(values) / count;
  in.fail(count == 1 ? not_finite(*bad, k) : not_finite(*bad, k % length, k / length));
}

template MatrixFile<float> as_matrix(AnyFile<float>, const Stream&, const Reading&);
template MatrixFile<double> as_matrix(AnyFile<double>, const Stream&, const Reading&);
template DenseColumns<float> as_columns(AnyFile<float>, const Stream&, const Reading&);
template DenseColumns<double> as_columns(AnyFile<double>, const Stream&, const Reading&);
TREADLE_INSTANTIATE_FUNCTION(without_zeros);
TREADLE_INSTANTIATE_FUNCTION(check_finite_columns);

}  // namespace treadle::detail
