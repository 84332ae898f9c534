// Treadle's side of the sections on ranks: a program for mpirun that answers each line of input.
//   rows FILE, columns FILE   takes the matrix in that way; the number of rows
//   multiply                  seconds a product, over one turn
//   cg ITERATIONS             seconds for so much of a Jacobi-CG solve, and its relative residual
//   solve                     the iterations of a solve to 1e-8, and its seconds with the set-up
//   scan WHO                  seconds an element-wise scan by Treadle, tree, hypercube or MPI_Scan
#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <optional>

#include <treadle/mpi.hpp>

#include "harness/operands.hpp"
#include "harness/problem.hpp"
#include "harness/world.hpp"
#include "sparse/csr/transpose.hpp"

namespace bench {
namespace {

namespace mpi = treadle::mpi;
using Answer = std::vector<double>;

template <class Work>
double turn_on_all_ranks(const Work& work) {
  return take_turn([&](std::int64_t calls) { return seconds_on_all_ranks(work, calls); });
}

/// The same problem with its matrix compressed by rows, or else by columns.
Problem lines_of(Problem problem, bool by_rows) {
  if (by_rows) return problem;
  problem.csr = transpose(treadle::detail::rows_of(problem.csr), treadle::detail::Team(1));
  problem.offsets.assign(problem.csr.offsets().begin(), problem.csr.offsets().end());
  return problem;
}

/// Calls `make` with this rank's range of lines. All have about as many entries.
template <class Make, class... Options>
auto from_own_lines(const Problem& problem, const Make& make, const Options&... options) {
  const World world;
  const std::vector<int> bounds = problem.split_rows(world.size);
  std::vector<int> offsets(problem.offsets.begin() + bounds[world.rank],
                           problem.offsets.begin() + bounds[world.rank + 1] + 1);
  const int first = offsets.front();
  for (int& offset : offsets) offset -= first;
  return make(MPI_COMM_WORLD, problem.csr.cols(), offsets,
              problem.csr.columns().subspan(first, offsets.back()),
              problem.csr.values().subspan(first, offsets.back()), options...);
}

class SpreadSystem {
 public:
  SpreadSystem(Problem problem, bool by_rows)
      : problem_(std::move(problem)),
        by_rows_(by_rows),
        lines_(lines_of(problem_, by_rows)),
        operands_(problem_.csr),
        a_(from_own_lines(lines_, by_rows ? Matrix::from_rows : Matrix::from_columns,
                          mpi::MatrixOptions{.threads = 1})) {}

  std::int64_t rows() const { return a_.rows(); }

  double multiply() {
    std::ranges::fill(operands_.y(), 0);
    const double seconds = turn_on_all_ranks([&] { a_.multiply(own_x(), own_y()); });
    share_y();
    operands_.check("Treadle");
    return seconds;
  }

  Answer cg(int iterations) {
    if (!cg_) {
      cg_ = std::make_unique<Solver>(solver(
          {.method = treadle::Method::cg, .preconditioner = treadle::Preconditioner::jacobi}));
    }
    const auto go_on = [=](const auto& progress) { return progress.iterations < iterations; };
    std::ranges::fill(operands_.y(), 0);
    const double seconds =
        seconds_on_all_ranks([&] { cg_->solve(own_x(), own_y(), {.progress = go_on}); });
    return {seconds, residual()};
  }

  Answer solve() {
    const std::vector<double> b = problem_.random_rhs();
    const std::span<const double> own_b =
        std::span(b).subspan(a_.y_segment().begin, a_.y_segment().size());
    std::ranges::fill(operands_.y(), 0);
    treadle::Report report;
    const auto timed = [&](const auto&... lines) {
      std::optional<Solver> solver;  // freed off the clock, as PETSc's is
      return seconds_on_all_ranks([&] {
        solver = make_solver()(lines..., {.rtol = kSolvedAt, .threads = 1}, {});
        report = solver->solve(own_b, own_y());
      });
    };
    const double seconds = from_own_lines(lines_, timed);
    share_y();
    if (!(problem_.residual(b, operands_.y()) <= kSolvedAt))
      throw std::runtime_error(report.message);
    return {static_cast<double>(report.iterations), seconds};
  }

 private:
  using Matrix = mpi::Matrix<double>;
  using Solver = mpi::Solver<double>;

  auto make_solver() const -> decltype(&Solver::from_rows) {
    return by_rows_ ? Solver::from_rows : Solver::from_columns;
  }

  Solver solver(treadle::SolverOptions options) const {
    options.rtol = kSolvedAt;
    options.threads = 1;
    return from_own_lines(lines_, make_solver(), options, treadle::SolverHints<double>());
  }

  std::span<const double> own_x() {
    return operands_.x().subspan(a_.x_segment().begin, a_.x_segment().size());
  }
  std::span<double> own_y() {
    return operands_.y().subspan(a_.y_segment().begin, a_.y_segment().size());
  }
  void share_y() {
    MPI_Allreduce(MPI_IN_PLACE, operands_.y().data(), static_cast<int>(rows()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
  }
  /// Of y as the solution of A y = x.
  double residual() {
    share_y();
    return problem_.residual(operands_.x(), operands_.y());
  }

  Problem problem_;
  bool by_rows_;
  Problem lines_;
  Operands<> operands_;
  Matrix a_;
  std::unique_ptr<Solver> cg_;
};

double element_scan(const std::string& who) {
  using enum mpi::ElementScanAlgorithm;
  constexpr int kCount = (8 << 20) / sizeof(double);
  const int rank = World().rank;
  const std::vector<double> in(kCount, rank + 1);
  std::vector<double> out(kCount);
  const std::map<std::string, mpi::ElementScanAlgorithm> ours{
      {"Treadle", automatic}, {"tree", tree}, {"hypercube", hypercube}};
  const double seconds = turn_on_all_ranks([&] {
    if (ours.contains(who)) {
      mpi::inclusive_element_scan(MPI_COMM_WORLD, in, out, treadle::Sum{}, {ours.at(who)});
    } else {
      MPI_Scan(in.data(), out.data(), kCount, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
  });
  if (std::ranges::count(out, (rank + 1) * (rank + 2) / 2) != kCount) {
    throw std::runtime_error(who + " is wrong");
  }
  return seconds;
}

void serve_treadle() {
  const World world;
  std::unique_ptr<SpreadSystem> system;
  for (auto request = next_request(world); !request.empty(); request = next_request(world)) {
    const std::string argument = request.substr(request.find(' ') + 1);
    Answer answer;
    if (request.starts_with("scan ")) {
      answer = {element_scan(argument)};
    } else if (system && request == "multiply") {
      answer = {system->multiply()};
    } else if (system && request.starts_with("cg ")) {
      answer = system->cg(std::stoi(argument));
    } else if (system && request == "solve") {
      answer = system->solve();
    } else {
      system.reset();
      system = std::make_unique<SpreadSystem>(Problem(argument), request.starts_with("rows "));
      answer = {static_cast<double>(system->rows())};
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world.rank == 0) fmt::print("{}\n", fmt::join(answer, " "));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    bench::serve_treadle();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return MPI_Finalize();
}
