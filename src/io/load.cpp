#include <treadle/io/load.hpp>

#include <new>

#include "io/bytes/input_file.hpp"
#include "io/dense.hpp"
#include "io/exact_integers.hpp"
#include "io/recognise.hpp"

namespace treadle {
namespace detail {
namespace {

template <std::floating_point R>
MatrixFile<R> matrix_in(Stream& in, const Reading& reading) {
  return as_matrix(read_recognised<R>(in, Sought::matrix, reading.of_any_shape()), in, reading);
}

template <std::floating_point R>
DenseColumns<R> vectors_in(Stream& in, const Reading& reading) {
  Reading with_rhs = reading;
  with_rhs.options.with_rhs = true;
  with_rhs.options.read.petsc_symmetry = PetscSymmetry::general;  // vectors have no symmetry
  return as_columns(read_recognised<R>(in, Sought::vectors, with_rhs), in, reading);
}

AnyFile<double> either_in(Stream& in, const Reading& reading) {
  Reading exactly = reading.of_any_shape();
  exactly.exact_integers = true;
  AnyFile<double> contents = read_recognised<double>(in, Sought::either, exactly);
  // Only now have repeated entries been summed.
  const auto* const matrix = std::get_if<MatrixFile<double>>(&contents);
  if (matrix && matrix->field == name_of(Field::integer)) {
    std::visit([&](const auto& a) { check_exact_integers(a.values(), in); }, matrix->csr);
  }
  return contents;
}

template <class Result>
Result read_file(const std::filesystem::path& path, const LoadOptions& options, Wanted wanted,
                 Result (*read)(Stream&, const Reading&)) {
  InputFile file(path);
  const Reading reading{options, wanted, Team(options.read.threads),
                        [&] { file.report(options.read.progress); }};
  Stream in = file.stream();
  try {
    Result result = read(in, reading);
    in.drain();
    reading.report_progress();
    return result;
  } catch (const std::bad_alloc&) {
    in.fail("there is not enough memory to read it");
  }
}

template <Scalar T>
constexpr Wanted kWanted = kIsComplex<T> ? Wanted::complex : Wanted::real;

}  // namespace
}  // namespace detail

MatrixFile<double> load_matrix(const std::filesystem::path& path, const LoadOptions& options) {
  return detail::read_file(path, options, detail::Wanted::as_stored, detail::matrix_in<double>);
}

DenseColumns<double> load_vectors(const std::filesystem::path& path, const LoadOptions& options) {
  return detail::read_file(path, options, detail::Wanted::as_stored, detail::vectors_in<double>);
}

AnyFile<double> load_any(const std::filesystem::path& path, const LoadOptions& options) {
  return detail::read_file(path, options, detail::Wanted::as_stored, detail::either_in);
}

template <Scalar T>
Csr<T> read_matrix(const std::filesystem::path& path, const ReadOptions& options) {
  using namespace detail;
  return std::get<Csr<T>>(read_file(path, {options}, kWanted<T>, matrix_in<Real<T>>).csr);
}

template <Scalar T>
std::vector<T> read_vector(const std::filesystem::path& path, const ReadOptions& options) {
  using namespace detail;
  return std::get<std::vector<T>>(
      read_file(path, {options}, kWanted<T>, vectors_in<Real<T>>).values);
}

TREADLE_INSTANTIATE_FUNCTION(read_matrix);
TREADLE_INSTANTIATE_FUNCTION(read_vector);

}  // namespace treadle
