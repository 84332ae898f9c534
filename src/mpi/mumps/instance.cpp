#include "mpi/mumps/instance.hpp"

#include <dlfcn.h>
#include <dmumps_c.h>
#include <fmt/core.h>
#include <zmumps_c.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "mpi/mpi_communicator.hpp"
#include "mpi/mumps/lock.hpp"

namespace treadle::detail {
namespace {

static_assert(std::same_as<MUMPS_INT, int>, "MUMPS must have 32-bit indices");

constexpr double kMegabyte = 1e6;

// Jobs and parameters bear the numbers that MUMPS's guide gives them.
constexpr int kJobStart = -1;
constexpr int kJobEnd = -2;
constexpr int kJobAnalyse = 1;
constexpr int kJobFactor = 2;
constexpr int kJobSolve = 3;

constexpr int kTranspose = 9;
constexpr int kRelaxation = 14;
constexpr int kMegabytes = 23;

constexpr std::array<std::pair<int, int>, 14> kControls{{
    {1, 0},  // no stream for errors,
    {2, 0},  // warnings
    {3, 0},  // or statistics
    {4, 0},
    {6, 0},    // no matching, which needs the values on one rank
    {7, 1},    // the ordering is given
    {8, 0},    // and so is the scaling
    {12, 1},   // no compressed ordering
    {13, 1},   // no ScaLAPACK, which counts neither null nor negative pivots
    {18, 3},   // distributed entries,
    {20, 10},  // right-hand sides
    {21, 1},   // and solutions
    {24, 1},   // detect null pivots
    {28, 1},   // analyse on the root
}};

bool needs_work_space(int status) {
  return std::ranges::count(std::array{-8, -9, -11, -12, -14, -15, -17, -19, -20}, status) > 0;
}

void check_status(int status, int detail) {
  if (status >= 0) return;
  if (status == -5 || status == -7 || status == -13) throw OutOfMemory("out of memory");
  if (status == -6 || status == -10)
    throw Declined(Declined::Cause::rank, "the matrix is too singular for MUMPS");
  throw Error(fmt::format("MUMPS failed with INFOG(1) = {} and INFOG(2) = {}", status, detail));
}

/// A negative count is in millions.
double count_from(int count) {
  return count < 0 ? -1e6 * count : count;
}

/// OpenBLAS would otherwise take every processor for each rank.
class BlasThreads {
 public:
  explicit BlasThreads(int threads) : before_(exchange(threads)) {}
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;
  ~BlasThreads() { exchange(before_); }

 private:
  static int exchange(int threads) {
    static const auto get =
        reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_num_threads"));
    static const auto set =
        reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "openblas_set_num_threads"));
    if (!get || !set) return 0;
    const int before = get();
    if (threads != before) set(threads);
    return before;
  }

  int before_;
};

}  // namespace

template <Scalar W>
struct Mumps<W>::Handle : std::conditional_t<kIsComplex<W>, ZMUMPS_STRUC_C, DMUMPS_STRUC_C> {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  // A rank that has thrown, or a garbage collector, destroys this alone. Ending an instance only
  // frees what is the rank's own, so it is done as the root of MPI_COMM_SELF. KEEP(46) tells such
  // a root whether it has a worker's communicators to free.
  ~Handle() {
    if (!is_started || !mpi_is_running()) return;
    const auto lock = lock_mumps();
    this->comm_fortran = MPI_Comm_c2f(MPI_COMM_SELF);
    this->keep[45] = is_worker ? 1 : 0;
    call(kJobEnd);
  }

  void call(int number) {
    this->job = number;
    if constexpr (kIsComplex<W>) {
      zmumps_c(this);
    } else {
      dmumps_c(this);
    }
  }

  static auto* values(W* array) {
    return reinterpret_cast<std::conditional_t<kIsComplex<W>, ZMUMPS_COMPLEX, double>*>(array);
  }

  int& control(int number) { return this->icntl[number - 1]; }
  int local(int number) const { return this->info[number - 1]; }
  int global(int number) const { return this->infog[number - 1]; }

  bool is_started = false;
  bool is_worker = false;
};

template <Scalar W>
Mumps<W>::Mumps(const DistCsr<W>& a, Buffer<int> diagonals, const Buffer<int>& positions,
                const MumpsOptions& options)
    : options_(options),
      map_(a.row_map),
      diagonals_(std::move(diagonals)),
      entries_(entries_of(a)),
      handle_(std::make_unique<Handle>()) {
  if (!options.root_works) to_workers_.emplace(router_to_workers(map_.owned()));

  Handle& id = *handle_;
  id.comm_fortran = MPI_Comm_c2f(options.ranks);
  id.sym = options.is_symmetric ? 2 : 0;
  id.par = options.root_works ? 1 : 0;
  id.is_worker = options.root_works || !map_.comm().is_root();
  const int started = run(kJobStart);
  check_status(started, id.global(2));
  id.is_started = true;

  for (const auto& [number, value] : kControls) id.control(number) = value;
  id.control(kRelaxation) = tuning::kMumpsRelaxation;
  id.n = static_cast<int>(map_.global_size());
  id.nnz_loc = entries_.values.size();
  id.irn_loc = entries_.row_indices.data();
  id.jcn_loc = entries_.column_indices.data();
  id.a_loc = Handle::values(entries_.values.data());
  id.perm_in = const_cast<int*>(positions.data());  // NOLINT(*-const-cast): it is only read
  const int analysed = run(kJobAnalyse);
  id.perm_in = nullptr;
  check_status(analysed, id.global(2));

  // The entries as MUMPS takes them, and scaled for the probes.
  own_bytes_ = 2 * (sizeof(W) + 8) * static_cast<double>(entries_.values.size());
  cost_ = {.entries = count_from(id.global(20)),
           .operations = id.rinfog[0],
           .bytes = id.is_worker ? kMegabyte * (id.local(15) + 1) + own_bytes_ : 0};
}

template <Scalar W>
Mumps<W>::~Mumps() = default;

template <Scalar W>
Router Mumps<W>::router_to_workers(std::int64_t size) const {
  const Communicator& comm = map_.comm();
  Buffer<int> workers(size, comm.rank());
  for (std::int64_t k = 0; comm.is_root() && k < size; ++k)
    workers[k] = 1 + static_cast<int>(k * (comm.size() - 1) / size);
  return {comm, std::move(workers)};
}

template <Scalar W>
Triplets<W> Mumps<W>::entries_of(const DistCsr<W>& a) const {
  const auto for_entries = [&](const auto& visit) {
    visit(0, 0, W{});  // MUMPS refuses a matrix without entries
    for (std::int64_t i = 0; i < a.local.rows; ++i) {
      const std::int64_t row = diagonals_[i];
      for (auto k = a.local.offsets[i]; k < a.local.offsets[i + 1]; ++k) {
        const std::int64_t column = a.column_map.to_global(a.local.columns[k]);
        if (!options_.is_symmetric || column <= row) visit(row, column, a.local.values[k]);
      }
    }
  };
  std::int64_t size = 0;
  for_entries([&](auto...) { ++size; });
  Triplets<W> entries{0, 0, Buffer<int>(size), Buffer<int>(size), Buffer<W>(size)};
  std::int64_t next = 0;
  for_entries([&](std::int64_t row, std::int64_t column, W value) {
    entries.row_indices[next] = static_cast<int>(row + 1);
    entries.column_indices[next] = static_cast<int>(column + 1);
    entries.values[next++] = value;
  });
  if (options_.root_works) return entries;
  const Router router = router_to_workers(size);
  router.route(entries.row_indices);
  router.route(entries.column_indices);
  router.route(entries.values);
  return entries;
}

template <Scalar W>
int Mumps<W>::run(int job) const {
  const auto lock = lock_mumps(map_.comm());
  const BlasThreads threads(options_.threads);
  handle_->call(job);
  return handle_->global(1);
}

template <Scalar W>
double Mumps<W>::room(double bytes) const {
  return room_for(bytes, options_.max_memory, map_.comm().ranks_on_node());
}

template <Scalar W>
bool Mumps<W>::take_values(const DistCsr<W>& a) {
  const Triplets<W> fresh = entries_of(a);
  if (!map_.comm().all(std::ranges::equal(fresh.row_indices, entries_.row_indices) &&
                       std::ranges::equal(fresh.column_indices, entries_.column_indices))) {
    return false;
  }
  std::ranges::copy(fresh.values, entries_.values.begin());
  return true;
}

/// Returns whether this rank has gained. MUMPS takes all that it is allowed, and no more.
template <Scalar W>
bool Mumps<W>::allow_more(int retry) {
  const double wanted = retry == 0 ? tuning::kMumpsAllowance * cost_.bytes
                                   : 2 * kMegabyte * allowed_megabytes_ + own_bytes_;
  const double bytes = std::min(wanted, room(wanted)) - own_bytes_;
  const auto megabytes = static_cast<int>(std::clamp(bytes / kMegabyte, 1.0, 1e9));
  const bool gains = handle_->is_worker && megabytes > allowed_megabytes_;
  if (gains) handle_->control(kMegabytes) = allowed_megabytes_ = megabytes;
  return gains;
}

template <Scalar W>
PivotCounts Mumps<W>::factor(const MumpsPivoting& pivoting) {
  Handle& id = *handle_;
  id.cntl[0] = pivoting.threshold;
  id.cntl[2] = -pivoting.null;  // a negative one is absolute
  if (allowed_megabytes_ == 0) allow_more(0);
  int status = run(kJobFactor);
  for (int retry = 1; needs_work_space(status); ++retry) {
    // Only -9 and -19 are about the whole; the rest are about arrays that the relaxation sizes.
    const auto lacks_bytes = [](int code) { return code == -9 || code == -19; };
    const bool is_stuck = !allow_more(retry) && lacks_bytes(id.local(1));
    if (map_.comm().any(is_stuck) || retry > tuning::kMostMumpsRetries) {
      throw Declined(Declined::Cause::size,
                     "the factor does not fit: pivoting makes it outgrow the ranks' memory");
    }
    if (!lacks_bytes(status)) id.control(kRelaxation) *= 2;
    status = run(kJobFactor);
  }
  check_status(status, id.global(2));
  cost_.entries = count_from(id.global(29));
  cost_.operations = id.rinfog[2];
  if (id.is_worker) cost_.bytes = kMegabyte * id.local(22) + own_bytes_;
  return {id.global(28), id.global(12)};
}

template <Scalar W>
void Mumps<W>::solve(W* x, bool is_transposed) const {
  Handle& id = *handle_;
  Buffer<W> b(map_.owned());
  std::copy_n(x, b.size(), b.data());
  Buffer<int> b_rows(b.size());
  for (std::int64_t i = 0; i < b.size(); ++i)
    b_rows[i] = 1 + (is_transposed ? static_cast<int>(map_.first() + i) : diagonals_[i]);
  if (to_workers_) {
    to_workers_->route(b);
    to_workers_->route(b_rows);
  }

  // Each rank gets the values of its own pivots. MUMPS wants arrays even where there are none.
  const int pivots = id.is_worker ? id.local(23) : 0;
  Buffer<W> values(pivots + 1);
  Buffer<int> rows(pivots + 1);
  id.control(kTranspose) = is_transposed ? 0 : 1;
  id.nrhs = 1;
  id.nloc_rhs = id.lrhs_loc = static_cast<int>(b.size());
  id.rhs_loc = Handle::values(b.empty() ? values.data() : b.data());
  id.irhs_loc = b.empty() ? rows.data() : b_rows.data();
  id.lsol_loc = pivots + 1;
  id.sol_loc = Handle::values(values.data());
  id.isol_loc = rows.data();
  const int status = run(kJobSolve);
  if (needs_work_space(status)) throw OutOfMemory("out of memory");
  check_status(status, id.global(2));

  struct Element {
    std::int64_t row;
    W value;
  };
  const auto list = [&](const auto& send) {
    for (int k = 0; k < pivots; ++k)
      send(map_.partition().owner(rows[k] - 1), Element{rows[k] - 1, values[k]});
  };
  for (const auto& [row, value] : Router::send_listed<Element>(map_.comm(), list))
    x[row - map_.first()] = value;
}

TREADLE_INSTANTIATE_WIDE_CLASS(Mumps);

}  // namespace treadle::detail
