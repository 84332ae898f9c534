#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <treadle/dist/layout.hpp>
#include <treadle/io/files.hpp>
#include <treadle/model/closed_forms.hpp>
#include <treadle/scan/options.hpp>
#include <treadle/solve/solver.hpp>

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
  TableKind table = TableKind::automatic;
  TableSymmetry table_symmetry = TableSymmetry::automatic;
  IndexBase index_base = IndexBase::automatic;
  bool json = false;
  /// The command and the options that all ranks must share, in a fixed order.
  std::string canonical_text;

  // multiply
  std::string x;
  std::int64_t repeat = 1;
  bool transpose = false;

  // multiply and solve
  std::optional<Layout> layout = Layout::rows;  ///< nothing for --layout auto
  Exchange exchange = Exchange::neighbours;
  bool exchange_given = false;

  // solve
  std::string b;
  std::string x0;
  std::vector<std::string> near_null;
  std::string coordinates;
  bool keep_unsolved = false;
  SolverOptions solver;

  // plan
  std::string machine;
  int ranks = 16;
  bool plans_solve = false;
  ClosedForms forms;

  // scan
  std::string column;
  std::string keys;
  ScanOperation operation = ScanOperation::sum;
  bool exclusive = false;
};

/// As the options spell them.
std::string_view name(Device device);
std::string_view name(std::optional<Layout> layout);

/// Returns nothing if it has answered --help or --version. Bad usage throws Error.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace treadle::cli
