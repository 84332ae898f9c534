// Runs the product's own MPI code under smpirun, and prints a name and a number on each line.
//   calibrate                                 the network of a machine file
//   scan LATENCY BANDWIDTH                    seconds an element-wise scan, by each algorithm
//   double|float FILE LAYOUT/EXCHANGE...      seconds a product, in each way
//   solve FILE                                seconds of set-up and solve by multigrid
//   poisson RANKS ROWS                        the same for a cube of ranks with a cube of rows each
#include <fmt/core.h>
#include <simgrid/actor.h>

#include <algorithm>
#include <numeric>
#include <string>

#include <treadle/io/files.hpp>
#include <treadle/mpi/scan.hpp>
#include <treadle/mpi/solver.hpp>

#include "mpi/calibrate.hpp"
#include "mpi/exchanges/exchange.hpp"

namespace bench {
namespace {

using namespace treadle;
using namespace treadle::detail;

void report(const MpiCommunicator& comm, std::string_view name, double value) {
  if (comm.rank() == 0) fmt::print("{} {}\n", name, value);
}

/// From a common start until the last rank is done.
double simulated_seconds(const std::function<void()>& work) {
  // Ranks leave a barrier at different times, so they sleep until an agreed one.
  constexpr double kTimeToAgree = 0.1;
  double start = MPI_Wtime() + kTimeToAgree;
  MPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  const auto sleep_until = [](double time) { sg_actor_sleep_for(time - MPI_Wtime()); };
  sleep_until(start);
  work();
  double end = MPI_Wtime();
  sleep_until(end + kTimeToAgree);  // or these messages would disturb a slower rank's
  MPI_Allreduce(MPI_IN_PLACE, &end, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return end - start;
}

void calibrate(const MpiCommunicator& comm) {
  const Network network = measure_network(comm);
  report(comm, "latency", network.link.latency);
  report(comm, "bandwidth", network.link.bandwidth);
  report(comm, "duplex", network.swap_bandwidth / network.link.bandwidth);
  report(comm, "gap", network.gap);
  report(comm, "overlap", network.overlap);
}

void time_scans(const MpiCommunicator& comm, double latency, double bandwidth) {
  using enum mpi::ElementScanAlgorithm;
  const int terms = comm.rank() + 1;
  std::vector<double> values;
  const auto time = [&](std::string_view name, auto algorithm, std::int64_t packets) {
    values.assign((8 << 20) / sizeof(double), terms);
    const mpi::ElementScanOptions options{algorithm, packets, latency, bandwidth};
    report(comm, name, simulated_seconds([&] {
             mpi::inclusive_element_scan(MPI_COMM_WORLD, values, values, Sum{}, options);
           }));
    if (std::ranges::count(values, terms * (terms + 1) / 2) != std::ssize(values))
      throw Error(fmt::format("the scan {} is wrong", name));
  };
  time("model", automatic, 0);
  time("one-packet", tree, 1);
  time("hypercube", hypercube, 0);
  time("whole-hypercube", hypercube, 1);
}

/// With x all ones, the entries of y add up to those of A.
template <class T>
void check_sum(const MpiCommunicator& comm, const Csr<T>& on_first, const Buffer<T>& y) {
  std::array sums{std::accumulate(y.begin(), y.end(), 0.0), 0.0};
  for (const T value : on_first.values()) {
    sums[0] -= value;
    sums[1] += std::abs(value);
  }
  comm.sum(std::span<double>(sums));
  if (!(std::abs(sums[0]) <= std::sqrt(std::numeric_limits<T>::epsilon()) * sums[1]))
    throw Error("the product is wrong");
}

template <class T>
void time_products(const MpiCommunicator& comm, const std::string& file,
                   std::span<const std::string> ways) {
  const Csr<T> whole = comm.rank() == 0 ? read_matrix<T>(file, {.threads = 1}) : Csr<T>();
  std::array size{whole.rows(), whole.cols()};
  comm.broadcast(std::as_writable_bytes(std::span(size)));
  for (const Layout layout : treadle::layouts()) {
    for (const Exchange exchange : exchanges()) {
      const std::string way = fmt::format("{}/{}", name(layout), name(exchange));
      if (std::ranges::count(ways, way) == 0) continue;
      Triplets<T> entries =
          comm.rank() == 0 ? triplets_of(rows_of(whole), Team(1)) : Triplets<T>{size[0], size[1]};
      const auto a =
          make_product(hold_entries(MPI_COMM_WORLD, std::move(entries),
                                    {.layout = layout, .exchange = exchange, .threads = 1}))
              .op;
      const Buffer<T> x(a->cols(), 1);
      Buffer<T> y(a->rows(), 0);
      report(comm, way, simulated_seconds([&] { a->apply(x.data(), y.data()); }));
      check_sum(comm, whole, y);
    }
  }
}

/// The rows of a cube of points on each rank, which are numbered rank by rank.
struct OwnCube {
  OwnCube(int rank, std::int64_t ranks_a_side, std::int64_t side) {
    using Point = std::array<std::int64_t, 3>;
    const auto point_of = [](std::int64_t i, std::int64_t n) {
      return Point{i % n, i / n % n, i / n / n};
    };
    const auto index_of = [&](const Point& p) {
      const auto& [x, y, z] = p;
      const std::int64_t owner = x / side + ranks_a_side * (y / side + ranks_a_side * (z / side));
      return x % side + side * (y % side + side * (z % side + side * owner));
    };
    for (std::int64_t i = 0; i < side * side * side; ++i) {
      Point p = point_of(i, side);
      for (int axis = 0; axis < 3; ++axis) p[axis] += side * point_of(rank, ranks_a_side)[axis];
      columns.push_back(index_of(p));
      values.push_back(6);
      for (int face = 0; face < 6; ++face) {
        Point next = p;
        const std::int64_t moved = next[face / 2] += face % 2 == 0 ? 1 : -1;
        if (moved < 0 || moved == side * ranks_a_side) continue;
        columns.push_back(index_of(next));
        values.push_back(-1);
      }
      offsets.push_back(std::ssize(columns));
    }
  }

  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> columns;
  std::vector<double> values;
};

/// For a run that is timed on the host, where a rank must not sleep.
double seconds_between_barriers(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

constexpr SolverOptions kByMultigrid{
    .preconditioner = Preconditioner::amg, .rtol = 1e-8, .threads = 1};

void time_solve(const MpiCommunicator& comm, std::span<const double> b,
                const std::function<mpi::Solver<double>()>& set_up) {
  std::optional<mpi::Solver<double>> solver;
  report(comm, "setup", seconds_between_barriers([&] { solver = set_up(); }));
  std::vector<double> x(b.size());
  Report outcome;
  report(comm, "solve", seconds_between_barriers([&] { outcome = solver->solve(b, x); }));
  if (!outcome.converged) throw Error(outcome.message);
  report(comm, "iterations", static_cast<double>(outcome.iterations));
}

void solve_file(const MpiCommunicator& comm, const std::string& file) {
  mpi::MatrixShare share = mpi::load_matrix(MPI_COMM_WORLD, file, {.read = {.threads = 1}});
  mpi::Csr<double> a(MPI_COMM_WORLD, std::get<Triplets<double>>(std::move(share.entries)),
                     {.threads = 1});
  const auto b = a.row_sums();
  time_solve(comm, b, [&] { return mpi::Solver<double>(std::move(a), kByMultigrid); });
}

void solve_cubes(const MpiCommunicator& comm, std::int64_t ranks_a_side, std::int64_t side) {
  const std::int64_t rows = side * side * side;
  const OwnCube own(comm.rank(), ranks_a_side, side);
  time_solve(comm, std::vector<double>(rows, 1), [&] {
    return mpi::Solver<double>::from_rows(MPI_COMM_WORLD, rows * comm.size(), own.offsets,
                                          own.columns, own.values, kByMultigrid);
  });
}

void run(const std::vector<std::string>& words) {
  const MpiCommunicator comm(MPI_COMM_WORLD);
  if (words.at(0) == "calibrate") return calibrate(comm);
  if (words[0] == "scan") return time_scans(comm, std::stod(words.at(1)), std::stod(words.at(2)));
  if (words[0] == "solve") return solve_file(comm, words.at(1));
  if (words[0] == "poisson")
    return solve_cubes(comm, std::stoi(words.at(1)), std::stoi(words.at(2)));
  const auto time = words[0] == "float" ? time_products<float> : time_products<double>;
  time(comm, words.at(1), words);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bench::run({argv + 1, argv + argc});
  return MPI_Finalize();
}
