#include "io/formats/matlab.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "io/bytes/output_file.hpp"
#include "io/bytes/subprocess.hpp"
#include "io/dense.hpp"
#include "io/exact_integers.hpp"
#include "io/formats/npy.hpp"
#include "io/stored_arrays.hpp"
#include "io/text/words.hpp"
#include "io/tuning.hpp"

namespace treadle::detail {
namespace {

/// A file in the temporary folder, for as long as this object lives.
class TemporaryFile {
 public:
  TemporaryFile() : path_(std::filesystem::temp_directory_path() / "treadle-XXXXXX") {
    if (const int descriptor = mkstemp(path_.data()); descriptor >= 0) {
      close(descriptor);
      return;
    }
    const int code = errno;
    throw FileError(
        fmt::format("{}: cannot write it: {}", path_, std::generic_category().message(code)), path_,
        code);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void save_rest(Stream& in, const std::string& path, const Reading& reading) {
  OutputFile file{Destination(path)};
  std::string block(io_tuning::kArchiveBlockBytes, '\0');
  while (const std::int64_t size = in.read(block)) {
    file.write(std::string_view(block).substr(0, size));
    reading.report_progress();
  }
  file.commit();
}

/// With its '\n', and empty at the end.
std::string next_line(Stream& answer) {
  std::string line;
  for (char c = 0; c != '\n' && answer.read({&c, 1}) == 1;) line += c;
  return line;
}

template <class T>
Buffer<T> next_array(Stream& answer, const Reading& reading) {
  return read_npy_array<T>(answer, read_npy_header(answer), reading);
}

template <Scalar T>
std::vector<T> next_values(Stream& answer, std::string_view field, const Reading& reading) {
  const NpyHeader header = read_npy_header(answer);
  check_memory(answer, header, sizeof(T));
  std::vector<T> values(header.elements);
  read_npy_elements(answer, header, reading, std::span(values));
  if constexpr (kIsComplex<T>) {
    if (field == name_of(Field::complex)) {
      const auto parts = next_array<Real<T>>(answer, reading);
      for (std::int64_t k = 0; k < std::min(parts.size(), header.elements); ++k)
        values[k].imag(parts[k]);
    }
  }
  if (reading.exact_integers && field == name_of(Field::integer))
    check_exact_integers<T>(values, answer);
  return values;
}

/// What the line before a variable says.
struct Announced {
  explicit Announced(std::string_view line) {
    Words words(line);
    is_sparse = words.word("layout") == "sparse";
    const std::string_view word = words.word("field");
    for (const Field each : {Field::integer, Field::complex, Field::pattern}) {
      if (word == name_of(each)) field = name_of(each);
    }
    rows = static_cast<std::int64_t>(words.real<double>("rows"));
    cols = static_cast<std::int64_t>(words.real<double>("columns"));
  }

  bool is_sparse;
  std::string_view field = name_of(Field::real);
  std::int64_t rows;
  std::int64_t cols;
};

template <Scalar T>
AnyFile<Real<T>> next_variable(const Announced& variable, Stream& answer, const Reading& reading) {
  if (!variable.is_sparse) {
    std::vector<T> values = next_values<T>(answer, variable.field, reading);
    check_finite_columns<T>(values, variable.cols, answer, reading);
    return DenseColumns<Real<T>>{std::move(values), variable.cols};
  }
  const auto offsets = next_array<std::int64_t>(answer, reading);
  const auto indices = next_array<std::int32_t>(answer, reading);
  const std::vector<T> values = next_values<T>(answer, variable.field, reading);
  try {
    const MatrixShape shape(variable.rows, variable.cols);
    Csr<T> a =
        Csr<T>::from_csc(shape.rows, shape.cols, offsets, indices, values, {reading.team.size()});
    check_finite_entries(a, reading);
    return MatrixFile<Real<T>>{std::move(a), variable.field, "general"};
  } catch (const Error& error) {
    answer.fail(error.what());
  }
}

/// The variable that was asked for, and then perhaps its right-hand side.
template <std::floating_point R>
std::vector<AnyFile<R>> variables_from(Subprocess& reader, const Stream& in,
                                       const Reading& reading) {
  Stream answer(in.name(), std::nullopt, [&](std::span<char> into) { return reader.read(into); });
  std::vector<AnyFile<R>> variables;
  for (std::string line = next_line(answer); line != "end\n" || variables.empty();
       line = next_line(answer)) {
    if (!line.ends_with('\n')) {
      in.fail(fmt::format("it is damaged, or too large for the memory: treadle-mat ended with {}",
                          reader.finish()));
    }
    const std::string_view text = trimmed(std::string_view(line).substr(line.find(' ') + 1));
    if (line.starts_with("error ")) in.fail(text);
    if (line.starts_with("warning ")) {
      reading.warn(in, text);
    } else if (const Announced variable(line);
               reading.yields_complex(in, variable.field == name_of(Field::complex))) {
      variables.push_back(next_variable<std::complex<R>>(variable, answer, reading));
    } else {
      variables.push_back(next_variable<R>(variable, answer, reading));
    }
  }
  return variables;
}

std::string request_for(Sought sought, const Reading& reading) {
  if (sought == Sought::vectors) return "vectors";
  return reading.options.with_rhs ? "system" : "matrix";
}

}  // namespace

template <std::floating_point R>
AnyFile<R> read_matlab(Stream& in, Sought sought, const Reading& reading) {
  const ReadOptions& options = reading.options.read;
  if (options.matlab_reader.empty()) {
    in.fail(
        "it is a MATLAB file, which the treadle command reads; turn it into .npz with 'treadle "
        "convert', or in Python read it with scipy.io.loadmat");
  }
  std::error_code absent;
  if (!exists(options.matlab_reader, absent)) {
    in.fail(fmt::format("a MATLAB file needs {}, which is built only where matio is found",
                        options.matlab_reader.string()));
  }
  // matio seeks in a file that it opens by name, so a pipe or a compressed file is saved first.
  std::optional<TemporaryFile> copy;
  if (!in.is_seekable() || std::filesystem::canonical(in.name(), absent).empty())
    save_rest(in, copy.emplace().path(), reading);
  Subprocess reader({options.matlab_reader,
                     copy ? copy->path() : std::filesystem::canonical(in.name()).string(),
                     request_for(sought, reading), options.matlab_variable});
  std::vector<AnyFile<R>> variables = variables_from<R>(reader, in, reading);
  if (variables.size() == 1) return std::move(variables[0]);

  MatrixFile<R> system = as_matrix(std::move(variables[0]), in, reading);
  Reading of_rhs = reading.of_any_shape();
  of_rhs.keeps_shape = false;
  of_rhs.options.length = std::visit([](const auto& a) { return a.rows(); }, system.csr);
  system.rhs = as_columns(std::move(variables[1]), in, of_rhs);
  return system;
}

template AnyFile<float> read_matlab(Stream&, Sought, const Reading&);
template AnyFile<double> read_matlab(Stream&, Sought, const Reading&);

}  // namespace treadle::detail
