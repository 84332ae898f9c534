// What Matrix costs besides its plain product.
#include <fmt/format.h>

#include <optional>

#include "harness/table.hpp"
#include "peers/peers.hpp"
#include "sections/sections.hpp"

namespace bench {
namespace {

using treadle::Matrix;

/// A contender whose `step` prepares what it needs, and returns only the seconds that count.
template <class Step>
Contender stepwise(const std::string& name, Step step) {
  return {name, [step] {
            return take_turn([&](std::int64_t calls) {
              double seconds = 0;
              for (std::int64_t call = 0; call < calls; ++call) seconds += step();
              return seconds;
            });
          }};
}

/// The same matrix with other values, which suit the same format.
treadle::Csr<double> scaled(treadle::Csr<double> a) {
  for (double& value : a.values()) value *= 1.5;
  return a;
}

Matrix<float> in_single_precision(const treadle::Csr<double>& a, treadle::MatrixOptions options) {
  const std::vector<float> values(a.values().begin(), a.values().end());
  return Matrix<float>(
      treadle::CsrView<float>{a.rows(), a.cols(), a.offsets(), a.columns(), values}, options);
}

}  // namespace

void setup(const Settings& settings) {
  fmt::print("Times in plain CSR products; size of Matrix over its CSR\n");
  const treadle::MatrixOptions options{.threads = settings.threads};
  Table table;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    const auto& csr = problem.csr;
    const auto other = scaled(csr);
    Operands operands(csr);
    std::optional<Matrix<double>> a;
    const auto analyse = [&](const treadle::Csr<double>& values) {
      a.reset();
      return seconds_of([&] { a.emplace(values, options); });
    };
    const auto update_from_other = [&] { return seconds_of([&] { a->update(csr); }); };

    auto contenders = plain_products(problem, operands, settings.threads);
    const auto enter = [&](const std::string& name, auto step) {
      contenders.push_back({name, [&, name, timed = stepwise(name, step)] {
                              const double seconds = timed.turn();
                              a->multiply(operands.x(), operands.y());
                              operands.check(name);
                              return seconds;
                            }});
    };
    enter("analysis", [&] { return analyse(csr); });
    enter("first update", [&] {
      analyse(other);
      return update_from_other();
    });
    enter("later update", [&] {
      a->update(other);
      return update_from_other();
    });
    const auto seconds = race(contenders, settings.rounds);

    const Matrix<double> fresh(csr, options);
    std::vector<Cell> row;
    for (const char* name : {"analysis", "first update", "later update"}) {
      row.push_back({name, seconds.at(name) / seconds.at("CSR")});
    }
    row.push_back({"size", static_cast<double>(fresh.bytes()) / problem.csr_bytes()});
    row.push_back({"format", fresh.format()});
    table.add(file, row);
  }
  table.conclude("analysis", "analysis, in CSR products", {.each_at_most = 30});
  table.conclude("first update", "first update, in CSR products", {.each_at_most = 8});
  table.conclude("later update", "later updates, in CSR products", {.each_at_most = 8});
  table.conclude("size", "size of Matrix over its CSR", {.each_at_most = 1.1});
}

void variants(const Settings& settings) {
  fmt::print("Time a vector, over that of Treadle's plain product in double precision\n");
  const treadle::MatrixOptions options{.threads = settings.threads};
  const treadle::MultiplyOptions<double> transposed{.operation = treadle::Operation::transpose};
  Table table;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    const Matrix<double> a(problem.csr, options);
    const Matrix<double> crowded(problem.csr, {.threads = 4 * settings.threads});
    const Matrix<float> single = in_single_precision(problem.csr, options);
    Operands plain_operands(problem.csr);
    Operands transposed_operands(problem.csr, transposed);
    Operands<float> single_operands(problem.csr);
    a.multiply(transposed_operands.x(), transposed_operands.y(), transposed);  // builds it

    const auto seconds = race({plain_operands.contender("plain", a),
                               transposed_operands.contender("transposed", a, transposed),
                               single_operands.contender("float", single),
                               plain_operands.contender("4 threads a core", crowded)},
                              settings.rounds);
    const auto relative = [&](const char* name) {
      return Cell{name, seconds.at(name) / seconds.at("plain")};
    };
    table.add(file, {relative("transposed"),
                     relative("float"),
                     relative("4 threads a core"),
                     {"format", a.format()}});
  }
  table.conclude("transposed", "repeated transposed product, time over plain");
  table.conclude("float", "float, time over double");
  table.conclude("4 threads a core", "four threads a core, time over one", {.each_at_most = 2});
}

void block(const Settings& settings) {
  fmt::print("Milliseconds a single product; for eight vectors at once, time a vector over that\n");
  constexpr std::int64_t kVectors = 8;
  const treadle::MultiplyOptions<double> columns{.vectors = kVectors};
  const treadle::MultiplyOptions<double> rows{.vectors = kVectors,
                                              .order = treadle::Order::row_major};
  Table table;
  for (const std::string& file : settings.files) {
    const Problem problem(file);
    const Matrix<double> a(problem.csr, {.threads = settings.threads});
    Operands single(problem.csr);
    Operands by_columns(problem.csr, columns);
    Operands by_rows(problem.csr, rows);
    const auto seconds =
        race({single.contender("single", a), by_columns.contender("column-major", a, columns),
              by_rows.contender("row-major", a, rows)},
             settings.rounds);
    std::vector<Cell> row{{"single", 1e3 * seconds.at("single")}};
    for (const char* order : {"column-major", "row-major"}) {
      row.push_back({order, seconds.at(order) / kVectors / seconds.at("single")});
    }
    row.push_back({"format", a.format()});
    table.add(file, row);
  }
  for (const std::string order : {"column-major", "row-major"}) {
    table.conclude(order, "eight " + order + " vectors, time a vector over single",
                   {.each_at_most = 0.5});
  }
}

}  // namespace bench
