#include "mpi/spread.hpp"

#include <optional>

#include "dist/layout.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
Spread spread_on(const MpiCommunicator& comm, const CompressedLines<T>& lines, std::int64_t length,
                 const mpi::MatrixOptions& options) {
  const bool by_rows = lines.held_by == HeldBy::rows;
  Team team(1);
  comm.together([&] {
    team = Team(options.threads);
    check_exchange(by_rows ? Layout::rows : Layout::columns, options.exchange);
    check_lines(lines.offsets, lines.indices, std::ssize(lines.values),
                {by_rows ? "row" : "column", by_rows ? "column" : "row", lines.count, length},
                team);
  });
  comm.check_same({{by_rows ? "the number of columns" : "the number of rows", length},
                   {"the size of a value", sizeof(T)},
                   {"the choice of complex values", kIsComplex<T> ? 1 : 0},
                   {"the choice of rows or columns", static_cast<int>(lines.held_by)},
                   {"the exchange", static_cast<int>(options.exchange)}});
  const Partition along = Partition::of_sizes(comm.all_gather(lines.count));
  const Partition across = along.total() == length ? along : Partition::even(length, comm.size());
  return {comm.duplicate(), by_rows ? across : along, by_rows ? along : across, team};
}

}  // namespace

template <Scalar T>
Spread checked_spread(MPI_Comm callers, const CompressedLines<T>& lines, std::int64_t length,
                      const mpi::MatrixOptions& options) {
  std::optional<Spread> spread;
  on_ranks(callers,
           [&](const MpiCommunicator& comm) { spread = spread_on(ranks, lines, length, options); });
  return std::move(spread).value();  // NOLINT(*-optional-access): value() checks
}

#define TREADLE_INSTANTIATE(T)                                                      \
  template Spread checked_spread(MPI_Comm, const CompressedLines<T>&, std::int64_t, \
                                 const mpi::MatrixOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
