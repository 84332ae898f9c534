#include "commands/operands.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include <treadle/sparse/model_problems.hpp>

#include "operand_name.hpp"
#include "output/files.hpp"
#include "sibling.hpp"

namespace treadle::cli {
namespace {

/// Adds to `options` what every operand is read with.
LoadOptions load_options(LoadOptions options, const std::string& operand,
                         const Arguments& arguments, ProgressBar& bar) {
  options.read = read_options(arguments, bar);
  options.read.matlab_variable = OperandName(operand).variable;
  options.finite_only = arguments.command == Command::solve;
  return options;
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
  return with_name_in_errors(text, [&] { return poisson(dimensions, side, {arguments.threads}); });
}

}  // namespace

ReadOptions read_options(const Arguments& arguments, ProgressBar& bar) {
  const auto warn = [&bar](std::string_view message) {
    bar.erase();
    tell(fmt::format("warning: {}", message));
  };
  return {.threads = arguments.threads,
          .progress = bar.file_progress(),
          .warn = warn,
          .petsc_values = arguments.petsc_values,
          .petsc_symmetry = arguments.petsc_symmetry,
          .table = arguments.table,
          .table_symmetry = arguments.table_symmetry,
          .index_base = arguments.index_base,
          .matlab_reader = sibling("treadle-mat")};
}

std::optional<MatrixFile<double>> model_operand(const Arguments& arguments) {
  for (const int dimensions : {2, 3}) {
    if (arguments.matrix.starts_with(fmt::format("poisson{}d:", dimensions))) {
      return MatrixFile<double>{
          .csr = model_problem(dimensions, arguments), .field = "real", .symmetry = "symmetric"};
    }
  }
  if (arguments.matrix.starts_with("poisson") &&
      !std::filesystem::exists(OperandName(arguments.matrix).file)) {
    throw Error(fmt::format("{}: no such file; the model problems are poisson2d:N and poisson3d:N",
                            arguments.matrix));
  }
  return std::nullopt;
}

LoadOptions matrix_options(const Arguments& arguments, ProgressBar& bar) {
  return load_options({.with_rhs = arguments.command == Command::solve && arguments.b.empty()},
                      arguments.matrix, arguments, bar);
}

MatrixFile<double> matrix_operand(const Arguments& arguments) {
  if (auto model = model_operand(arguments)) return std::move(*model);
  ProgressBar bar("Reading");
  return load_matrix(OperandName(arguments.matrix).file, matrix_options(arguments, bar));
}

AnyFile<double> any_operand(const Arguments& arguments) {
  if (auto model = model_operand(arguments)) return std::move(*model);
  ProgressBar bar("Reading");
  const std::string file = OperandName(arguments.matrix).file;
  const bool is_in_place = is_same_file(file, arguments.output);
  AnyFile<double> contents =
      load_any(file, load_options({.with_rhs = is_in_place}, arguments.matrix, arguments, bar));
  const auto* const matrix = std::get_if<MatrixFile<double>>(&contents);
  if (is_in_place && matrix && matrix->rhs) {
    throw Error(arguments.output + ": replacing it would lose its right-hand side");
  }
  return contents;
}

Vectors vector_operand(const std::string& path, const LoadOptions& shape,
                       const Arguments& arguments) try {
  if (path.empty()) return std::nullopt;
  ProgressBar bar("Reading");
  LoadOptions options = load_options(shape, path, arguments, bar);
  options.read.table = TableKind::automatic;  // these two describe the matrix
  options.read.table_symmetry = TableSymmetry::automatic;
  return load_vectors(OperandName(path).file, options);
} catch (const std::bad_alloc&) {
  throw Error(path + ": out of memory");
}

MatrixSize size_of(const MatrixFile<double>& matrix) {
  return std::visit([](const auto& a) { return MatrixSize{a.rows(), a.cols(), a.nonzeros()}; },
                    matrix.csr);
}

}  // namespace treadle::cli
