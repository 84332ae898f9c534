#include "solve/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solve/checks.hpp"
#include "solve/footprint.hpp"

namespace treadle::detail {
namespace {

// In exact arithmetic one iteration a row is enough; rounding can make it dozens, which only a
// small matrix can afford.
constexpr std::int64_t kDefaultIterationsPerRow = 10;
constexpr std::int64_t kLeastDefaultIterations = 100'000;

constexpr int kLeastRestart = 10;
constexpr int kRestart = 30;
constexpr int kLongestRestart = 240;

}  // namespace

template <Scalar T>
Wishes<T> wishes_for(const Facts& shape, std::int64_t own_cols, SolverOptions options,
                     const SolverHints<T>& hints) {
  if (hints.preconditioner && options.preconditioner == Preconditioner::automatic) {
    options.preconditioner = Preconditioner::custom;
  }
  check_options(options);
  check_hints(hints, own_cols, options);
  const Goal goal{.tolerance = {.rtol = options.rtol.value_or(kDefaultRtol<T>),
                                .atol = options.atol,
                                .epsilon = kEpsilon<T>,
                                .least_squares = !shape.is_square()},
                  .max_iterations = options.max_iterations.value_or(
                      std::max(kLeastDefaultIterations, kDefaultIterationsPerRow * shape.rows)),
                  .refines = shape.has_entries && names_no_tolerance(options)};
  return {options, goal, hints.preconditioner, {hints.near_null.begin(), hints.near_null.end()}};
}

template <Scalar T>
bool fits_or_skips(Stage<T>& stage, double bytes, double room) {
  if (bytes <= room) return true;
  stage.skipped = Reason::out_of_memory;
  stage.detail =
      fmt::format("It needs about {:.2f} MB, and {:.2f} MB are at hand.", bytes / 1e6, room / 1e6);
  return false;
}

template <Scalar T>
bool find_room(Stage<T>& stage, const Rung& rung, std::int64_t rows, std::optional<int> restart,
               UnitBytes bytes, const std::function<double(double)>& room_for) {
  const Footprint footprint = footprint_of(rung.preconditioner);
  const double fixed = (vectors_of(rung.method) + footprint.vectors) * bytes.vector +
                       footprint.matrices * bytes.matrix;
  const double per_step = bases_of(rung.method) * bytes.vector;
  const auto needed = [&](int steps) {
    return fixed + std::min<double>(restart.value_or(steps), rows) * per_step;
  };
  const double room = room_for(needed(kLongestRestart));
  if (!fits_or_skips(stage, needed(kLeastRestart), room)) return false;
  const int longest =
      restart.value_or(static_cast<int>(std::fmin(kLongestRestart, (room - fixed) / per_step)));
  stage.shape = {restart.value_or(std::min(kRestart, longest)), longest,
                 rung.method == Method::fgmres};
  return true;
}

#define TREADLE_INSTANTIATE(T)                                                                     \
  template Wishes<T> wishes_for(const Facts&, std::int64_t, SolverOptions, const SolverHints<T>&); \
  template bool fits_or_skips(Stage<T>&, double, double);                                          \
  template bool find_room(Stage<T>&, const Rung&, std::int64_t, std::optional<int>, UnitBytes,     \
                          const std::function<double(double)>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
