// Finds out from a file's first bytes which reader it needs.
#include "io/load.hpp"

#include <array>
#include <new>
#include <utility>

#include "io/bytes/archive.hpp"
#include "io/bytes/input_file.hpp"
#include "io/formats/collection.hpp"
#include "io/formats/column.hpp"
#include "io/formats/market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"

namespace treadle {
namespace detail {
namespace {

using namespace std::string_view_literals;

/// Its third line starts with a type such as RSA.
bool looks_like_harwell_boeing(std::string_view head) {
  for (int line = 0; line < 2; ++line) head.remove_prefix(head.find('\n') + 1);
  const std::string type = lower_case(head.substr(0, 4));
  return type.size() == 4 && "rcpiq"sv.find(type[0]) != std::string_view::npos &&
         "suhzr"sv.find(type[1]) != std::string_view::npos &&
         (type.ends_with("a ") || type.ends_with("e "));
}

/// Refuses by name the formats that people may well bring and that have no reader.
void refuse_unsupported(Stream& in) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSignatures{{
      {"\0\x12\x7b"sv, "PETSc binary files are not supported; use Matrix Market"},
      {"\0\0\0\0\0\x12\x7b"sv, "PETSc binary files are not supported; use Matrix Market"},
      {"MATLAB ", "MATLAB files are not supported; use Matrix Market"},
      {"\x89HDF", "HDF5 files are not supported; use Matrix Market"},
      {"\xff\xfe", "the text is UTF-16; save it as UTF-8"},
      {"\xfe\xff", "the text is UTF-16; save it as UTF-8"},
  }};
  const std::string_view head = in.head();
  for (const auto& [signature, cause] : kSignatures) {
    if (head.starts_with(signature)) in.fail(cause);
  }
  if (!looks_like_market(head) && looks_like_harwell_boeing(head)) {
    in.fail("Harwell-Boeing and Rutherford-Boeing files are not supported; use Matrix Market");
  }
}

template <std::floating_point R>
MatrixFile<R> unpacked_matrix(Stream& in, const Reading& reading) {
  refuse_unsupported(in);
  if (in.head().starts_with(kNpySignature)) {
    in.fail("a .npy array is read only as a vector; save a matrix with scipy.sparse.save_npz");
  }
  return read_market_matrix<R>(in, reading);
}

template <std::floating_point R>
EitherVector<R> unpacked_vector(Stream& in, const Reading& reading) {
  refuse_unsupported(in);
  if (in.head().starts_with(kNpySignature)) return read_npy_vector<R>(in, reading);
  if (looks_like_market(in.head()))
    return read_market_vector<R>(in, reading, SeveralColumns::refuse);
  return read_column<R>(in, reading);
}

Archive::Member first_member(Archive& archive, const Stream& in) {
  std::optional<Archive::Member> member = archive.next();
  if (!member) in.fail("the archive is empty");
  return std::move(*member);
}

template <std::floating_point R>
MatrixFile<R> matrix_in(Stream& in, const Reading& reading) {
  if (!Archive::recognises(in.head())) return unpacked_matrix<R>(in, reading);
  Archive archive(in);
  Archive::Member first = first_member(archive, in);
  if (first.path.empty()) return unpacked_matrix<R>(first.stream, reading);
  if (first.path.ends_with(".npy")) return read_npz<R>(archive, std::move(first), in, reading);
  return read_collection<R>(archive, std::move(first), in, reading);
}

template <std::floating_point R>
EitherVector<R> vector_in(Stream& in, const Reading& reading) {
  if (!Archive::recognises(in.head())) return unpacked_vector<R>(in, reading);
  Archive archive(in);
  Archive::Member first = first_member(archive, in);
  if (!first.path.empty()) {
    in.fail("it is an archive or a workbook; a vector is read from a .mtx, .npy or text file");
  }
  return unpacked_vector<R>(first.stream, reading);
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

LoadedMatrix load_matrix(const std::filesystem::path& path, const LoadOptions& options) {
  return read_file(path, options, Wanted::as_stored, matrix_in<double>);
}

AnyVector load_vector(const std::filesystem::path& path, const LoadOptions& options) {
  return read_file(path, options, Wanted::as_stored, vector_in<double>);
}

}  // namespace detail

template <Scalar T>
Csr<T> read_matrix(const std::filesystem::path& path, const ReadOptions& options) {
  using namespace detail;
  return std::get<Csr<T>>(read_file(path, {options}, kWanted<T>, matrix_in<Real<T>>).csr);
}

template <Scalar T>
std::vector<T> read_vector(const std::filesystem::path& path, const ReadOptions& options) {
  using namespace detail;
  return std::get<std::vector<T>>(read_file(path, {options}, kWanted<T>, vector_in<Real<T>>));
}

#define TREADLE_INSTANTIATE(T)                                                   \
  template Csr<T> read_matrix(const std::filesystem::path&, const ReadOptions&); \
  template std::vector<T> read_vector(const std::filesystem::path&, const ReadOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle
