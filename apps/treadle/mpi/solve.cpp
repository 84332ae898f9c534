// `treadle solve` on the ranks of mpirun. Rank 0 reads and writes the vectors, and speaks.
#include <fmt/core.h>

#include <numeric>

#include <treadle/core/error.hpp>

#include "comm/gather.hpp"
#include "mpi/placed_matrix.hpp"
#include "mpi_commands.hpp"
#include "mpi_layout.hpp"
#include "mpi_operands.hpp"
#include "product_summary.hpp"
#include "solve/solver_core.hpp"
#include "solve_conclusion.hpp"
#include "solve_vectors.hpp"

namespace treadle::cli {
namespace {

using detail::Buffer;
using detail::Communicator;
using detail::Distribution;

template <Scalar T>
class SolveOnRanks {
 public:
  SolveOnRanks(const Communicator& ranks, Arguments& arguments)
      : ranks_(ranks), arguments_(arguments), team_(arguments.threads) {}

  /// Only rank 0 has vectors in `given`, and gets the status.
  Status run(SpreadReader& matrix, SolveVectors given, Summary& summary) {
    const Stopwatch clock;
    columns_ = ranks_.total(ranks_.is_first() ? given.columns() : 0);
    MatrixSize size{matrix.rows(), matrix.cols()};
    set_up(matrix.take<T>(), given);
    const double setup_seconds = clock.seconds();
    WorstColumn worst = solve_columns();
    const SolveTimes times{setup_seconds, clock.seconds() - setup_seconds};
    const std::vector<T> x = arguments_.output.empty() ? std::vector<T>() : gather_x();
    if (!ranks_.is_first()) return Status::done;

    size.nonzeros = nonzeros_;
    add_size(size, arguments_, summary);
    add_layout(entries_, arguments_, summary);
    given.describe(summary);
    return conclude<T>({std::move(worst), times, x, columns_}, arguments_, summary);
  }

 private:
  void set_up(detail::Triplets<T> entries, SolveVectors& given) {
    const Layout layout = settle_layout(ranks_, entries, arguments_);
    const detail::OwnRows<T> a = placed_rows(ranks_, std::move(entries), layout, team_);
    const detail::Rows<T> rows = detail::rows_of(a.csr);
    const auto& [of_x, of_b] = *a.portion.placement();
    entries_ = ranks_.all_gather(rows.nonzeros());
    nonzeros_ = std::reduce(entries_.begin(), entries_.end());
    b_ = ranks_.any(given.b.has_value()) ? scatter(given.b, of_b)
                                         : times_ones(rows, a.portion, team_);
    x_ = arguments_.x0.empty() ? std::vector<T>(columns_ * of_x.ranges().size(ranks_.rank()))
                               : scatter(given.x0, of_x);
    const std::vector<T> near_null = scatter(given.take_near_null<T>(team_.size()).data(),
                                             std::ssize(arguments_.near_null), of_x);
    SolverOptions options = arguments_.solver;
    options.expected_solves = columns_;
    options.threads = arguments_.threads;
    naming_the_file([&] {
      solver_ = std::make_unique<detail::SolverState<T>>(
          rows, a.portion, options, SolverHints<T>{.near_null = near_null}, lay_out(layout));
    });
  }

  /// The solver has the matrix by rows. Any other layout is a second copy, for its products.
  detail::LayOut<T> lay_out(Layout layout) {
    if (detail::Grid(layout, ranks_.size()).cols == 1) return nullptr;
    return [this, layout](const detail::Rows<T>& rows, const detail::Portion& portion) {
      const auto a = std::make_shared<detail::PlacedMatrix<T>>(ranks_, rows, portion, layout,
                                                               arguments_.exchange, team_);
      entries_ = a->entries();
      return [a](std::span<const T> x, std::span<T> y) { a->multiply(x.data(), y.data()); };
    };
  }

  WorstColumn solve_columns() {
    const auto column = [&](std::vector<T>& all, std::int64_t j) {
      const std::int64_t length = std::ssize(all) / columns_;
      return std::span(all).subspan(j * length, length);
    };
    WorstColumn worst;
    naming_the_file([&] {
      for (std::int64_t j = 0; j < columns_; ++j) {
        worst.include(j, solver_->solve(column(b_, j), column(x_, j),
                                        {.x_is_guess = !arguments_.x0.empty()}));
      }
    });
    return worst;
  }

  void naming_the_file(const std::function<void()>& work) const try {
    ranks_.together(work);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", arguments_.matrix, error.what()));
  }

  /// This rank's segments of `count` vectors that lie one after another.
  std::vector<T> scatter(const T* whole, std::int64_t count, const Distribution& owners) const {
    std::vector<T> segments;
    for (std::int64_t j = 0; j < count; ++j) {
      const T* const vector = ranks_.is_first() ? whole + j * owners.ranges().total() : nullptr;
      const Buffer<T> segment = scattered(ranks_, owners, vector);
      segments.insert(segments.end(), segment.begin(), segment.end());
    }
    return segments;
  }

  std::vector<T> scatter(std::optional<detail::AnyColumns>& given,
                         const Distribution& owners) const {
    const Buffer<T> whole =
        given ? promoted<T>(std::move(given->values), team_.size()) : Buffer<T>();
    return scatter(whole.data(), columns_, owners);
  }

  std::vector<T> gather_x() const {
    const Distribution& owners = solver_->portion().placement()->x;
    std::vector<T> all;
    for (std::int64_t j = 0; j < columns_; ++j) {
      const Buffer<T> whole =
          gathered(ranks_, owners, x_.data() + j * owners.ranges().size(ranks_.rank()));
      all.insert(all.end(), whole.begin(), whole.end());
    }
    return all;
  }

  const Communicator& ranks_;
  Arguments& arguments_;
  detail::Team team_;
  std::int64_t columns_ = 1;
  std::int64_t nonzeros_ = 0;
  std::vector<std::int64_t> entries_;  // of each rank
  std::vector<T> b_;
  std::vector<T> x_;
  std::unique_ptr<detail::SolverState<T>> solver_;
};

}  // namespace

Status solve_on_ranks(const Communicator& ranks, Arguments arguments) {
  Status status = Status::done;
  ranks.together([&] {
    if (ranks.is_first()) check_outputs(arguments);
    const Stopwatch reading;
    SpreadReader matrix(ranks, arguments);
    Summary summary;
    summary.field("read_seconds", reading.seconds());
    SolveVectors given;
    if (ranks.is_first()) {
      given = solve_vectors(matrix.take_own_b(), matrix.rows(), matrix.cols(), arguments);
    }
    status = ranks.any(matrix.is_complex() || given.has_complex())
                 ? SolveOnRanks<Complex>(ranks, arguments).run(matrix, std::move(given), summary)
                 : SolveOnRanks<double>(ranks, arguments).run(matrix, std::move(given), summary);
    if (ranks.is_first()) print(summary, arguments);
  });
  return status;
}

}  // namespace treadle::cli
