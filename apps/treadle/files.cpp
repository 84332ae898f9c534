#include "files.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <string_view>

#include <treadle/core/error.hpp>

#include "console.hpp"
#include "sparse/assemble.hpp"
#include "sparse/model_problems.hpp"
#include "summary.hpp"

namespace treadle::cli {
namespace {

using detail::copy_of;
using detail::Team;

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

detail::LoadOptions load_options(const Arguments& arguments, ProgressBar& bar) {
  return {.read = read_options(arguments, bar), .finite_only = arguments.command == Command::solve};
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

}  // namespace

ReadOptions read_options(const Arguments& arguments, ProgressBar& bar) {
  const auto warn = [&bar](std::string_view message) {
    bar.erase();
    tell(fmt::format("warning: {}", message));
  };
  return {.threads = arguments.threads, .progress = shown_on(bar), .warn = warn};
}

detail::LoadedMatrix matrix_operand(const Arguments& arguments) {
  for (const int dimensions : {2, 3}) {
    if (arguments.matrix.starts_with(fmt::format("poisson{}d:", dimensions))) {
      return {
          .csr = model_problem(dimensions, arguments), .field = "real", .symmetry = "symmetric"};
    }
  }
  if (arguments.matrix.starts_with("poisson") && !std::filesystem::exists(arguments.matrix)) {
    throw Error(fmt::format("{}: no such file; the model problems are poisson2d:N and poisson3d:N",
                            arguments.matrix));
  }
  ProgressBar bar("Reading");
  detail::LoadOptions options = load_options(arguments, bar);
  options.with_rhs = arguments.command == Command::solve && arguments.b.empty();
  return detail::load_matrix(arguments.matrix, options);
}

std::optional<detail::AnyVector> vector_operand(const std::string& path, std::int64_t length,
                                                const Arguments& arguments) {
  if (path.empty()) return std::nullopt;
  ProgressBar bar("Reading");
  detail::LoadOptions options = load_options(arguments, bar);
  options.length = length;
  try {
    return detail::load_vector(path, options);
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format("{}: out of memory", path));
  }
}

template <Scalar T>
void write_result(std::span<const T> values, const Arguments& arguments) {
  if (arguments.output.empty()) return;
  ProgressBar bar("Writing");
  write_vector<T>(arguments.output, values,
                  {.threads = arguments.threads, .progress = shown_on(bar)});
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

#define TREADLE_INSTANTIATE(T)                                      \
  template void write_result(std::span<const T>, const Arguments&); \
  template Csr<T> promoted(detail::AnyCsr, int);                    \
  template detail::Buffer<T> promoted(detail::AnyVector, int);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(Complex)

}  // namespace treadle::cli
