#include "output/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <treadle/io/machine_file.hpp>

#include "output/files.hpp"

namespace treadle::cli {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string method_text(Method method, Preconditioner preconditioner) {
  if (preconditioner == Preconditioner::none || preconditioner == Preconditioner::automatic) {
    return std::string(name(method));
  }
  return fmt::format("{} with {}", name(method), name(preconditioner));
}

std::string ending_text(Reason reason, std::int64_t iterations) {
  return fmt::format("{} after {}", name(reason), count_text(iterations, "iteration"));
}

bool factors(Method method) {
  return method == Method::cholesky || method == Method::ldlt || method == Method::lu ||
         method == Method::qr;
}

/// With factors, an iteration is one solve with them.
std::string ending_text(const Choice& step) {
  if (!factors(step.method) || step.iterations == 0)
    return ending_text(step.reason, step.iterations);
  return fmt::format("{} after {} with the factors", name(step.reason),
                     count_text(step.iterations, "solve"));
}

Summary::Record record_of(const Choice& choice) {
  return {{"method", std::string(name(choice.method))},
          {"preconditioner", std::string(name(choice.preconditioner))},
          {"skipped", choice.skipped},
          {"reason", std::string(name(choice.reason))},
          {"iterations", choice.iterations},
          {"residual", choice.residual},
          {"why", choice.why},
          {"detail", choice.detail},
          {"seconds", choice.seconds}};
}

void add_choices(const Report& report, Summary& summary) {
  std::string_view label = "findings";
  for (const std::string& finding : report.findings) {
    summary.paragraph(std::exchange(label, ""), "- ", finding);
  }
  std::vector<Summary::Record> records;
  for (const Choice& choice : report.choices) {
    records.push_back(record_of(choice));
    const bool fell_short = !choice.skipped && choice.reason != Reason::converged;
    summary.paragraph(
        report.choices.size() == 1 ? "method" : fmt::format("step {}", records.size()), "",
        step_text(choice) + (fell_short ? fmt::format(", residual {:.2g}", choice.residual) : ""));
    summary.paragraph("", "  time:   ", seconds_text(choice.seconds));
    summary.paragraph("", "  why:    ", choice.why);
    summary.paragraph("", "  detail: ", choice.detail);
  }
  if (records.empty()) summary.line("method", method_text(report.method, report.preconditioner));
  summary.field("findings", report.findings);
  summary.field("choices", std::move(records));
}

void add_residuals(const Report& report, Summary& summary) {
  summary.line("residual", std::isnan(report.residual)
                               ? "not known"
                               : fmt::format("|b - A x| / |b| = {:.2g}", report.residual));
  summary.field("residual", report.residual);
  if (const auto normal = report.normal_residual) {
    summary.line("", "least squares, in the normal equations:");
    summary.line("", fmt::format("|A' (b - A x)| / |A' b| = {:.2g}", *normal));
    summary.field("normal_residual", *normal);
  }
  if (const auto error = report.backward_error) {
    summary.line("", fmt::format("backward error {:.2g}", *error));
    summary.field("backward_error", *error);
  }
  if (const auto error = report.error_estimate) {
    summary.line("error", fmt::format("estimated at {:.0e} of the largest value in x", *error));
    summary.field("error_estimate", *error);
  }
}

}  // namespace

void add_size(const MatrixSize& a, const Arguments& arguments, Summary& summary) {
  summary.line("matrix", fmt::format("{}: {} x {}, {}", arguments.matrix, count_text(a.rows),
                                     count_text(a.cols), count_text(a.nonzeros, "nonzero")));
  summary.field("matrix", arguments.matrix);
  summary.field("rows", a.rows);
  summary.field("cols", a.cols);
  summary.field("nonzeros", a.nonzeros);
}

void add_products(TimedProducts timed, const Arguments& arguments, Summary& summary) {
  const double seconds = median(std::move(timed.seconds));
  summary.line("x", arguments.x.empty() ? "ones" : arguments.x);
  summary.line("format", arguments.device == Device::cuda
                             ? timed.format
                             : fmt::format("{}, on up to {}", timed.format,
                                           count_text(timed.threads, "thread")));
  summary.line("set-up", seconds_text(timed.setup_seconds));
  summary.line("product", arguments.repeat == 1
                              ? seconds_text(seconds)
                              : fmt::format("{}, the median of {}", seconds_text(seconds),
                                            count_text(arguments.repeat)));
  summary.line(arguments.transpose ? "y = A' x" : "y = A x",
               arguments.output.empty() ? "not written; -o FILE writes it"
                                        : "written to " + arguments.output);
  summary.field("format", timed.format);
  summary.field("threads", std::int64_t{timed.threads});
  summary.field("repeat", arguments.repeat);
  summary.field("setup_seconds", timed.setup_seconds);
  summary.field("seconds_per_product", seconds);
}

std::string step_text(const Choice& choice) {
  return fmt::format(
      "{}: {}", method_text(choice.method, choice.preconditioner),
      choice.skipped ? fmt::format("skipped, {}", name(choice.reason)) : ending_text(choice));
}

std::string result_text(const Report& report) {
  if (!report.converged || report.choices.empty())
    return (report.converged ? "" : "not solved: ") + ending_text(report.reason, report.iterations);
  const auto ran_last =
      std::ranges::find(report.choices.rbegin(), report.choices.rend(), false, &Choice::skipped);
  if (ran_last == report.choices.rend()) return ending_text(report.reason, report.iterations);
  const std::int64_t earlier = report.iterations - ran_last->iterations;
  return ending_text(*ran_last) +
         (earlier > 0 ? fmt::format(", and {} in earlier steps", count_text(earlier, "iteration"))
                      : "");
}

void add_report(const Report& report, const SolveTimes& times, Summary& summary) {
  summary.field("converged", report.converged);
  summary.field("reason", std::string(name(report.reason)));
  summary.field("message", report.message);
  summary.field("method", std::string(name(report.method)));
  summary.field("preconditioner", std::string(name(report.preconditioner)));
  summary.field("iterations", report.iterations);
  add_choices(report, summary);
  summary.line("result", result_text(report));
  add_residuals(report, summary);
  if (const auto inertia = report.inertia) {
    summary.line("inertia", fmt::format("{} positive, {} negative and {} zero eigenvalues",
                                        count_text(inertia->positive),
                                        count_text(inertia->negative), count_text(inertia->zero)));
    summary.field("inertia", Summary::Record{{"positive", inertia->positive},
                                             {"negative", inertia->negative},
                                             {"zero", inertia->zero}});
  }
  summary.line("time", fmt::format("{} to set up, {} to solve", seconds_text(times.setup),
                                   seconds_text(times.solve)));
  summary.field("setup_seconds", times.setup);
  summary.field("solve_seconds", times.solve);
}

void report_calibration(const Machine& measured, const Arguments& arguments) {
  const std::string json = machine_json(measured);
  if (!arguments.output.empty()) write_text(arguments.output, json);
  if (arguments.json) {
    write_text(kStandardOutput, json);
    return;
  }
  Summary summary;
  const auto rate = [](double bytes) {
    return bytes_text(static_cast<std::int64_t>(bytes)) + "/s";
  };
  for (std::int64_t busy = 1; const auto& [product, memory] : measured.cores) {
    const auto all = static_cast<double>(busy);
    summary.line(count_text(busy++, "core"),
                 fmt::format("products at {:.2f} times one core's speed, memory at {}",
                             all * product / measured.cores.front().product, rate(all * memory)));
  }
  summary.line("cache", bytes_text(static_cast<std::int64_t>(measured.cache_bytes)));
  for (std::string_view label = "formats"; const auto& [format, speed] : measured.formats) {
    summary.line(
        std::exchange(label, ""),
        fmt::format("{} at {:.2f} times the typical speed in cache, and {:.2f} from memory", format,
                    speed.cached, speed.streamed));
  }
  if (const auto& network = measured.network) {
    summary.line("latency", seconds_text(network->link.latency));
    summary.line("bandwidth",
                 fmt::format("{}, and {} each way while both ends send",
                             rate(network->link.bandwidth), rate(network->swap_bandwidth)));
    summary.line("overlap",
                 fmt::format("computing hides {:.0f}% of a transfer", 100 * network->overlap));
  } else {
    summary.line("network", "not measured; run this under mpirun -n 2");
  }
  summary.line("machine", arguments.output.empty() ? "not written; -o FILE writes it"
                                                   : "written to " + arguments.output);
  print(summary, arguments);
}

}  // namespace treadle::cli
