// The files that a command writes, and its standard output.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "arguments.hpp"
#include "output/console.hpp"
#include "output/summary.hpp"

namespace treadle::cli {

/// By any spelling or link. Neither needs to exist.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws now if an output could not be written later, or would land on an input. Only -o may
/// replace one: --x0, or the file that scan or convert works on.
void check_outputs(const Arguments& arguments);

/// Writes to the -o file, if there is one. The columns lie one after another.
template <Scalar T>
void write_result(std::span<const T> values, std::int64_t columns, const Arguments& arguments) {
  if (arguments.output.empty()) return;
  ProgressBar bar("Writing");
  write_vectors(arguments.output, values, columns,
                {.threads = arguments.threads, .progress = bar.file_progress()});
}

/// Writes to the --plot file, and says so.
void write_plot(std::string_view svg, const Arguments& arguments, Summary& summary);

/// As text or JSON, on standard output unless a result goes there.
void print(const Summary& summary, const Arguments& arguments);

}  // namespace treadle::cli
