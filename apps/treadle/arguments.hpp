#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <treadle/io/files.hpp>
#include <treadle/solve/solver.hpp>

#include "dist/layout.hpp"
#include "model/closed_forms.hpp"
#include "scan/running_totals.hpp"

namespace treadle::cli {

inline constexpr const char* kStandardOutput = "/dev/stdout";

enum class Command : std::uint8_t { info, multiply, solve, scan, convert, plan, calibrate };

enum class Device : std::uint8_t { cpu, cuda };

/// A file that was not given is an empty string.
struct Arguments {
  std::string matrix;
  std::string output;
  std::string plot;
  int threads = 0;
  Command command = Command::info;
  Device device = Device::cpu;
  PetscValues petsc_values = PetscValues::automatic;
  PetscSymmetry petsc_symmetry = PetscSymmetry::automatic;
  bool json = false;
  /// The command and the options that all ranks must share, in a fixed order.
  std::string shared_words;

  // multiply
  std::string x;
  std::int64_t repeat = 1;
  bool transpose = false;

  // multiply and solve
  std::optional<Layout> layout = Layout::rows;  ///< nothing: as the plan says
  Exchange exchange = Exchange::neighbours;
  bool names_exchange = false;

  // solve
  std::string b;
  std::string x0;
  std::vector<std::string> near_null;
  bool keep_unsolved = false;
  SolverOptions solver;

  // plan
  std::string machine;
  int ranks = 16;
  detail::ClosedForms forms;

  // scan
  std::string column;
  std::string keys;
  detail::ScanOperation operation = detail::ScanOperation::sum;
  bool exclusive = false;
};

/// As the options spell them.
std::string_view name(Device device);
std::string_view name(std::optional<Layout> layout);

/// Returns nothing if it has answered --help or --version. Bad usage throws Error.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace treadle::cli
