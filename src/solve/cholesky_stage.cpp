#include "solve/cholesky_stage.hpp"

#include <fmt/core.h>

#include <cctype>
#include <optional>
#include <utility>

#include "precond/cholesky_inverse.hpp"
#include "solve/checks.hpp"
#include "solve/forecast.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/mirrored_rows.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

// What nested dissection leaves of minimum degree's factor on a large solid, where it does best.
constexpr double kDissectedEntries = 0.5;
constexpr double kDissectedFlops = 0.2;

/// The analysis, unless its factor takes more than `most_cycles`. Sets the flops that were found.
std::optional<Analysis> analyse_within(Graph graph, const Forecast& forecast, double most_cycles,
                                       double& flops) {
  const Elimination steps = eliminate(graph, minimum_degree(graph));
  flops = steps.flops;
  const double by_degree = forecast.cholesky(static_cast<double>(steps.entries), steps.flops);
  const double by_dissection =
      dissection_cycles(graph) +
      forecast.cholesky(kDissectedEntries * static_cast<double>(steps.entries),
                        kDissectedFlops * steps.flops);
  if (std::min(by_degree, by_dissection) > most_cycles) return std::nullopt;
  Analysis analysis =
      analyse(std::move(graph), steps,
              by_dissection < by_degree ? CholeskyOrdering::least_fill : CholeskyOrdering::amd);
  flops = analysis.real_flops;
  if (forecast.cholesky(static_cast<double>(analysis.entries), flops) > most_cycles)
    return std::nullopt;
  return analysis;
}

std::string as_sentence(const Error& error) {
  std::string sentence = fmt::format("{}.", error.what());
  sentence.front() = static_cast<char>(std::toupper(sentence.front()));
  return sentence;
}

}  // namespace

template <Scalar T>
void set_up_cholesky(Stage<T>& stage, const Rung& rung, const Rows<T>& a,
                     const HostSystem<T>& system, const SolverOptions& options) {
  using W = Wide<T>;
  const Team& team = system.team();
  const bool named = options.method == Method::cholesky;
  const auto skip = [&](Reason reason, std::string detail) {
    stage.skipped = reason;
    stage.detail = std::move(detail);
  };
  try {
    const Converted<W> wide(a, team);
    const MirroredRows<W> mirrored(wide.rows(), team);
    double flops = 0;
    std::optional<Analysis> analysis =
        analyse_within(Graph(mirrored.rows(), team),
                       Forecast(system.facts(), options.expected_solves), rung.patience, flops);
    if (!analysis) {
      stage.lu_flops = std::max(stage.lu_flops, 2 * flops);
      return skip(Reason::too_slow, fmt::format("The factor would take {:.0e} operations.", flops));
    }
    analysis = squeezed<W>(std::move(*analysis), options.max_memory, Team(1));
    check_fit(analysis->cost<W>(Team(1)), options.max_memory);
    // Rounding to T may have made a singular matrix definite, which only a residual would show.
    const FactorOptions how{.sign = system.facts().survey.sign(),
                            .rounding = names_no_tolerance(options) ? kEpsilon<T> / 8 : 0};
    stage.inverse =
        std::make_unique<CholeskyInverse<T>>(mirrored.rows(), std::move(*analysis), how, team);
    stage.detail = stage.inverse->describe();
  } catch (const NotPositiveDefinite& refusal) {
    if (named) throw;
    skip(Reason::indefinite, as_sentence(refusal));
  } catch (const Error& refusal) {
    if (named) throw;
    skip(Reason::out_of_memory, as_sentence(refusal));
  }
}

#define TREADLE_INSTANTIATE(T)                                                                \
  template void set_up_cholesky(Stage<T>&, const Rung&, const Rows<T>&, const HostSystem<T>&, \
                                const SolverOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
