#include "files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <treadle/core/error.hpp>

#include "console.hpp"
#include "io/bytes/output_file.hpp"
#include "io/save.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/model_problems.hpp"

namespace treadle::cli {
namespace {

using detail::copy_of;
using detail::Destination;
using detail::Team;
namespace fs = std::filesystem;

FileProgress shown_on(ProgressBar& bar) {
  return [&bar](std::int64_t done, std::int64_t total) {
    if (!bar.is_due()) return;
    if (total == 0) {
      bar.draw_text(bytes_text(done));
    } else {
      bar.draw(static_cast<double>(done) / static_cast<double>(total));
    }
  };
}

/// Adds to `options` what every operand is read with.
detail::LoadOptions load_options(detail::LoadOptions options, const Arguments& arguments,
                                 ProgressBar& bar) {
  options.read = read_options(arguments, bar);
  options.finite_only = arguments.command == Command::solve;
  return options;
}

detail::AnyColumns load_operand(const std::string& path, const detail::LoadOptions& shape,
                                const Arguments& arguments) try {
  ProgressBar bar("Reading");
  return detail::load_vectors(path, load_options(shape, arguments, bar));
} catch (const std::bad_alloc&) {
  throw Error(fmt::format("{}: out of memory", path));
}

Csr<double> model_problem(int dimensions, const Arguments& arguments) {
  const std::string& text = arguments.matrix;
  const char* const end = text.data() + text.size();
  std::int64_t side = 0;
  const auto [stop, fault] = std::from_chars(text.data() + text.find(':') + 1, end, side);
  if (fault == std::errc::result_out_of_range) {
    throw Error(fmt::format("{}: the grid exceeds the 32-bit index limit", text));
  }
  if (fault != std::errc{} || stop != end) {
    throw Error(
        fmt::format("{}: the colon must be followed by a whole number of points a side, as "
                    "in poisson{}d:100",
                    text, dimensions));
  }
  try {
    return detail::poisson(dimensions, side, Team(arguments.threads));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", text, error.what()));
  }
}

std::optional<detail::LoadedMatrix> model_operand(const Arguments& arguments) {
  for (const int dimensions : {2, 3}) {
    if (arguments.matrix.starts_with(fmt::format("poisson{}d:", dimensions))) {
      return detail::LoadedMatrix{
          .csr = model_problem(dimensions, arguments), .field = "real", .symmetry = "symmetric"};
    }
  }
  if (arguments.matrix.starts_with("poisson") && !fs::exists(arguments.matrix)) {
    throw Error(fmt::format("{}: no such file; the model problems are poisson2d:N and poisson3d:N",
                            arguments.matrix));
  }
  return std::nullopt;
}

}  // namespace

ReadOptions read_options(const Arguments& arguments, ProgressBar& bar) {
  const auto warn = [&bar](std::string_view message) {
    bar.erase();
    tell(fmt::format("warning: {}", message));
  };
  return {.threads = arguments.threads,
          .progress = shown_on(bar),
          .warn = warn,
          .petsc_values = arguments.petsc_values,
          .petsc_symmetry = arguments.petsc_symmetry};
}

detail::LoadedMatrix matrix_operand(const Arguments& arguments) {
  if (auto model = model_operand(arguments)) return std::move(*model);
  ProgressBar bar("Reading");
  const bool with_rhs = arguments.command == Command::solve && arguments.b.empty();
  return detail::load_matrix(arguments.matrix,
                             load_options({.with_rhs = with_rhs}, arguments, bar));
}

detail::AnyFile<double> any_operand(const Arguments& arguments) {
  if (auto model = model_operand(arguments)) return std::move(*model);
  ProgressBar bar("Reading");
  const bool is_in_place = is_same_file(arguments.matrix, arguments.output);
  detail::AnyFile<double> contents =
      detail::load_any(arguments.matrix, load_options({.with_rhs = is_in_place}, arguments, bar));
  const auto* const matrix = std::get_if<detail::LoadedMatrix>(&contents);
  if (is_in_place && matrix && matrix->rhs) {
    throw Error(arguments.output + ": replacing it would lose its right-hand side");
  }
  return contents;
}

std::optional<detail::AnyVector> vector_operand(const std::string& path, std::int64_t length,
                                                const Arguments& arguments) {
  if (path.empty()) return std::nullopt;
  return load_operand(path, {.length = length}, arguments).values;
}

std::optional<detail::AnyColumns> columns_operand(const std::string& path, std::int64_t length,
                                                  const Arguments& arguments) {
  if (path.empty()) return std::nullopt;
  return load_operand(path, {.length = length, .several_columns = true}, arguments);
}

bool is_stream(const std::string& path) {
  return !path.empty() && Destination(path).is_stream;
}

template <Scalar T>
void write_result(std::span<const T> values, std::int64_t columns, const Arguments& arguments) {
  if (arguments.output.empty()) return;
  ProgressBar bar("Writing");
  detail::save_columns(arguments.output, values, columns,
                       {.threads = arguments.threads, .progress = shown_on(bar)});
}

void write_converted(const detail::AnyFile<double>& contents, const Arguments& arguments) {
  ProgressBar bar("Writing");
  detail::save_any(arguments.output, contents,
                   {.threads = arguments.threads, .progress = shown_on(bar)});
}

void write_text(std::string_view text, const std::string& path) {
  detail::OutputFile file{Destination(path)};
  file.write(text);
  file.commit();
}

void write_plot(std::string_view svg, const Arguments& arguments, Summary& summary) {
  write_text(svg, arguments.plot);
  summary.line("plot", "written to " + arguments.plot);
}

void print(const Summary& summary, const Arguments& arguments) {
  const std::string text = arguments.json ? summary.json() : summary.text();
  const bool is_taken = arguments.output == kStandardOutput || arguments.plot == kStandardOutput;
  std::FILE* const stream = is_taken ? stderr : stdout;
  if (std::fputs(text.c_str(), stream) == EOF || std::fflush(stream) == EOF) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

template <Scalar T>
Csr<T> promoted(detail::AnyCsr a, int threads) {
  if (auto* same = std::get_if<Csr<T>>(&a)) return std::move(*same);
  const Csr<double> real = std::get<Csr<double>>(std::move(a));
  const Team team(threads);
  return detail::CsrAccess::adopt<T>({real.cols(), copy_of<std::int64_t>(real.offsets(), team),
                                      copy_of<std::int32_t>(real.columns(), team),
                                      copy_of<T>(real.values(), team)});
}

template <Scalar T>
detail::Buffer<T> promoted(detail::AnyVector vector, int threads) {
  const Team team(threads);
  if (const auto* same = std::get_if<std::vector<T>>(&vector)) return copy_of<T, T>(*same, team);
  const std::vector<double> real = std::get<std::vector<double>>(std::move(vector));
  return copy_of<T, double>(real, team);
}

#define TREADLE_INSTANTIATE(T)                                                    \
  template void write_result(std::span<const T>, std::int64_t, const Arguments&); \
  template Csr<T> promoted(detail::AnyCsr, int);                                  \
  template detail::Buffer<T> promoted(detail::AnyVector, int);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(Complex)

}  // namespace treadle::cli
