#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <treadle/core/error.hpp>

#include "core/named.hpp"
#include "io/bytes/byte_order.hpp"
#include "io/dense.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/petsc.hpp"
#include "io/stored_arrays.hpp"
#include "io/triangle.hpp"

namespace treadle {

std::string_view name(PetscSymmetry symmetry) {
  return detail::name_among("symmetry of a PETSc matrix", symmetry,
                            {"auto", "general", "symmetric", "hermitian"});
}

namespace detail {
namespace {

// MATSBAIJ is saved as MATBAIJ is, but with only the blocks on and above the diagonal. Each is
// full, zeros included. The file records neither that, nor the size of a block.

/// The last row of a diagonal block reaches farthest to the left.
std::int64_t block_size_shown(const Pattern& a) {
  std::int64_t reach = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (a.length(i) > 0) reach = std::max(reach, i - a.columns_of(i).front());
  }
  return reach + 1;
}

/// The number of entries above the diagonal blocks, or 0 unless `a` is full blocks on and above it.
std::int64_t entries_to_mirror(const Pattern& a, std::int64_t block) {
  if (a.rows != a.cols || a.rows % block != 0) return 0;
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int64_t top = i - i % block;
    const auto columns = a.columns_of(i);
    if (a.length(i) % block != 0 || !std::ranges::equal(columns, a.columns_of(top))) return 0;
    for (std::int64_t k = 0; k < a.length(i); k += block) {
      const std::int64_t left = columns[k];
      if (left < top || left % block != 0 || columns[k + block - 1] != left + block - 1) return 0;
      if (left > top) count += block;
    }
  }
  return count;
}

/// Fills in what MATSBAIJ has left out, if the options say that it has. Throws an Error that gives
/// the cause alone if it may have, and they do not say.
template <Scalar T>
Csr<T> whole_petsc_matrix(Csr<T> stored, const Reading& reading) {
  const PetscSymmetry named = reading.options.read.petsc_symmetry;
  if (named == PetscSymmetry::general) return stored;
  const Rows<T> a = rows_of(stored);
  const std::int64_t block = block_size_shown(a);
  const std::int64_t images = entries_to_mirror(a, block);
  if (images == 0) return stored;
  if (named == PetscSymmetry::automatic) {
    throw Error(fmt::format(
        "it has nothing below its diagonal{}, so it may be half of a MATSBAIJ; with "
        "--petsc-symmetry, or petsc_symmetry, name it symmetric or hermitian to have the rest "
        "filled in, or general if it is triangular",
        block == 1 ? "" : fmt::format(" blocks of {0} x {0}", block)));
  }

  const StoredSymmetry symmetry =
      named == PetscSymmetry::hermitian ? StoredSymmetry::hermitian : StoredSymmetry::symmetric;
  Triplets<T> whole = room_for<T>(a.rows, a.cols, a.nonzeros() + images);
  std::int64_t next = 0;
  for (std::int32_t i = 0; i < a.rows; ++i) {
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::int32_t j = a.columns[k];
      set_entry(whole, next++, i, j, a.values[k]);
      if (j / block > i / block) set_entry(whole, next++, j, i, mirrored(a.values[k], symmetry));
    }
  }
  stored = {};
  return assemble(std::move(whole), reading.team);
}

/// The arrays are read as NumPy's are.
template <std::floating_point R>
class PetscReader {
 public:
  PetscReader(Stream& in, std::int64_t integer_bytes, const Reading& reading)
      : in_(in), integer_bytes_(integer_bytes), reading_(reading) {}

  NpyHeader vec_header() {
    const std::int64_t length = header<2>().back();
    check_count(static_cast<double>(length), 0);
    return petsc_values_ahead(in_, length, reading_);
  }

  AnyFile<R> mat() {
    constexpr std::int64_t kDense = -1;
    const std::array sizes = header<4>();
    const MatrixShape shape = blaming_the_file([&] { return MatrixShape(sizes[1], sizes[2]); });
    if (sizes.back() == kDense) return dense(shape);
    const std::int64_t entries = sizes.back();
    check_count(static_cast<double>(entries),
                static_cast<double>(entries) + static_cast<double>(shape.rows));
    Buffer<std::int64_t> offsets = read_offsets(shape.rows, entries);
    Buffer<std::int32_t> columns = read_npy_array<std::int32_t>(in_, integers(entries), reading_);

    const NpyHeader stored = petsc_values_ahead(in_, entries, reading_);
    const auto with_values = [&]<Scalar T>(Buffer<T> values) -> EitherCsr<R> {
      return blaming_the_file([&] {
        Csr<T> a = from_stored_rows(shape, std::move(offsets), std::move(columns),
                                    std::move(values), reading_.team);
        check_finite_entries(a, reading_);
        return whole_petsc_matrix(std::move(a), reading_);
      });
    };
    const bool is_complex = stored.kind == 'c';
    EitherCsr<R> a = reading_.yields_complex(in_, is_complex)
                         ? with_values(read_npy_array<std::complex<R>>(in_, stored, reading_))
                         : with_values(read_npy_array<R>(in_, stored, reading_));
    return MatrixFile<R>{std::move(a), name_of(is_complex ? Field::complex : Field::real),
                         "general", rhs(shape.rows, stored)};
  }

 private:
  NpyHeader integers(std::int64_t count) const {
    return {.kind = 'i', .width = integer_bytes_, .swapped = kIsLittleEndian, .elements = count};
  }

  template <std::int64_t N>
  std::array<std::int64_t, N> header() {
    if (std::ssize(in_.head()) < N * integer_bytes_)
      in_.fail("the file ends early, inside a header");
    std::array<std::int64_t, N> numbers{};
    read_npy_part<std::int64_t>(in_, integers(N), 0, numbers);
    return numbers;
  }

  template <class Work>
  auto blaming_the_file(const Work& work) const try {
    return work();
  } catch (const Error& error) {
    in_.fail(error.what());
  }

  /// Refuses at once what the file or the memory cannot hold.
  void check_count(double values, double indices) const {
    if (values < 0) in_.fail(fmt::format("its header declares {} values", values));
    const double least = sizeof(float) * values + static_cast<double>(integer_bytes_) * indices;
    if (const auto size = in_.size(); size && least > static_cast<double>(*size)) {
      in_.fail(fmt::format(
          "the file ends early: {:.0f} values declared, {}in only {} bytes", values,
          indices > 0 ? fmt::format("in {:.0f} rows and ", indices - values) : "", *size));
    }
    const double bytes = sizeof(R) * values + sizeof(std::int32_t) * indices;
    if (const auto cause = objection_to_memory(bytes)) in_.fail(*cause);
  }

  Buffer<std::int64_t> read_offsets(std::int64_t rows, std::int64_t entries) {
    Buffer<std::int64_t> offsets(rows + 1);
    offsets[0] = 0;
    read_npy_elements(in_, integers(rows), reading_, std::span(offsets).subspan(1));
    for (std::int64_t i = 1; i <= rows; ++i) {
      if (offsets[i] < 0 || offsets[i] > entries - offsets[i - 1]) {
        in_.fail(fmt::format("row {} has length {}, which does not suit the {} entries declared", i,
                             offsets[i], entries));
      }
      offsets[i] += offsets[i - 1];
    }
    if (offsets[rows] == entries) return offsets;
    in_.fail(fmt::format("its rows have {} entries, but {} are declared", offsets[rows], entries));
  }

  AnyFile<R> dense(MatrixShape shape) {
    check_count(static_cast<double>(shape.rows * shape.cols), 0);
    NpyHeader stored = petsc_values_ahead(in_, shape.rows * shape.cols, reading_);
    stored.shape = {shape.rows, shape.cols};
    DenseColumns<R> all = read_npy_columns<R>(in_, stored, reading_.of_any_shape());
    std::optional<DenseColumns<R>> b = rhs(shape.rows, stored);
    if (!b) return all;
    MatrixFile<R> system = as_matrix<R>(std::move(all), in_, reading_);
    system.rhs = std::move(b);
    return system;
  }

  /// Its values are `stored` as the matrix's are, if that has any.
  std::optional<DenseColumns<R>> rhs(std::int64_t rows, NpyHeader stored) {
    const std::optional<PetscObject> next = petsc_object_at(in_.head());
    if (!reading_.options.with_rhs || !next || next->class_number != kPetscVec) return std::nullopt;
    if (const std::int64_t length = header<2>().back(); length != rows) {
      reading_.warn(in_, fmt::format("the Vec after its {} rows has length {}, and is left out",
                                     rows, length));
      return std::nullopt;
    }
    if (stored.elements == 0) stored = petsc_values_ahead(in_, rows, reading_);
    stored.elements = rows;
    stored.shape = {rows};
    return read_npy_columns<R>(in_, stored, reading_.of_any_shape());
  }

  Stream& in_;
  std::int64_t integer_bytes_;
  const Reading& reading_;
};

}  // namespace

NpyHeader read_petsc_vec_header(Stream& in, const Reading& reading) {
  const PetscObject first = petsc_object_at(in.head()).value_or(PetscObject{});
  if (first.class_number == kPetscMat) in.fail("a column of numbers is needed, but this is a Mat");
  if (first.class_number != kPetscVec) {
    in.fail(
        fmt::format("its first PETSc object, of class {}, is no Mat or Vec", first.class_number));
  }
  return PetscReader<double>(in, first.integer_bytes, reading).vec_header();
}

template <std::floating_point R>
AnyFile<R> read_petsc(Stream& in, const Reading& reading) {
  const PetscObject first = petsc_object_at(in.head()).value_or(PetscObject{});
  if (first.class_number == kPetscMat)
    return PetscReader<R>(in, first.integer_bytes, reading).mat();
  return read_npy_columns<R>(in, read_petsc_vec_header(in, reading), reading);
}

template AnyFile<float> read_petsc(Stream&, const Reading&);
template AnyFile<double> read_petsc(Stream&, const Reading&);

}  // namespace detail
}  // namespace treadle
