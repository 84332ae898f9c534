#include "mpi/mumps/mumps_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "direct/not_definite.hpp"
#include "dist/redistribute.hpp"
#include "mpi/mumps/forecast.hpp"
#include "mpi/mumps/preparation.hpp"
#include "mpi/mumps/rank_probe.hpp"

namespace treadle::detail {
namespace {

/// Throws on every rank unless each has room.
void check_each_has_room(const Communicator& comm, double bytes, double room, const char* purpose) {
  struct Need {
    double bytes;
    double room;
  };
  const std::vector<Need> needs = comm.all_gather(Need{bytes, room});
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (needs[rank].bytes <= needs[rank].room) continue;
    throw Declined(Declined::Cause::size,
                   fmt::format("rank {} would need about {:.2f} MB for {}, and has {:.2f} MB", rank,
                               needs[rank].bytes / 1e6, purpose, needs[rank].room / 1e6));
  }
}

/// [Re -Im; Im Re] for each entry, so that a complex vector is a real one as it lies in memory.
DistCsr<double> real_equivalent(const DistCsr<std::complex<double>>& a, const Team& team) {
  const Rows<std::complex<double>>& own = a.local;
  Buffer<std::int64_t> offsets(2 * own.rows + 1, 0);
  Buffer<std::int64_t> columns(4 * own.nonzeros());
  Buffer<double> values(columns.size());
  std::int64_t next = 0;
  for (std::int64_t row = 0; row < 2 * own.rows; ++row) {
    for (auto k = own.offsets[row / 2]; k < own.offsets[row / 2 + 1]; ++k, next += 2) {
      const std::complex<double> value = own.values[k];
      columns[next] = 2 * a.column_map.to_global(own.columns[k]);
      columns[next + 1] = columns[next] + 1;
      values[next] = row % 2 == 0 ? value.real() : value.imag();
      values[next + 1] = row % 2 == 0 ? -value.imag() : value.real();
    }
    offsets[row + 1] = next;
  }
  const IndexMap map = a.row_map.resized(2 * own.rows);
  return from_own_rows<double>(map, map, offsets, columns, values, team);
}

/// W is what MUMPS computes in. It has no Hermitian factors, and L U would show no inertia, so such
/// a matrix is factored as its real equivalent, which takes the same operations and memory as L U.
template <Scalar T, Scalar W>
class MumpsSolver final : public DirectSolver<T> {
 public:
  MumpsSolver(MPI_Comm ranks, Symmetry symmetry, const DistCsr<T>& a, DirectOptions options)
      : DirectSolver<T>(a),
        ranks_(ranks),
        symmetry_(symmetry),
        options_(std::move(options)),
        map_(a.row_map),
        a_(a) {}

  FactorCost analyse() override {
    const auto rows = static_cast<double>(map_.global_size());
    const auto nonzeros = static_cast<double>(a_.nonzeros());
    if (kWidth * map_.global_size() > kMaxDimension)
      throw Declined(Declined::Cause::size, "the matrix has too many rows for 32-bit indices");
    const double bytes = comm().is_root() ? tuning::kOrderingEntryBytes * nonzeros +
                                                tuning::kOrderingRowBytes * kWidth * rows
                                          : 0;
    check_each_has_room(comm(), bytes, room_for(bytes, options_.limits.max_memory), "the pattern");

    const double sides = kWidth * sides_of(symmetry_);
    const double weight = kIsComplex<T> ? 4 : 1;
    const RootOrdering order = order_on_root(
        sizes(), symmetry_, {.flop_weight = sides * weight, .budget = options_.limits.budget},
        options_.team);
    cost_ = {sides * order.cost.entries, sides * order.cost.operations, 0, 0, order.cost.ordering};
    scaling_start_ = order.is_matched ? ScalingStart::matching : ScalingStart::entries;
    cost_.cycles = mumps_cycles({cost_, rows, nonzeros, weight, options_.limits.solves});
    if (cost_.cycles <= options_.limits.budget) start(order);
    return cost_;
  }

  void factor() override {
    if (symmetry_ == Symmetry::definite) check_signs();
    // Largest entries mislead where columns come in very different units.
    const bool is_regular =
        scaling_start_ == ScalingStart::entries &&
        (factor_from(ScalingStart::entries) || factor_from(ScalingStart::matching));
    if (!is_regular) factor_from(scaling_start_, /*is_last=*/true);
    a_ = DistCsr<T>(Csr<T>());
  }

  // New values may need other grounds, so a grounded matrix is set up anew.
  bool refactor(const DistCsr<T>& a) override try {
    if (!options_.grounds.empty()) return false;
    a_ = a;
    if (symmetry_ == Symmetry::definite) check_signs();
    const bool is_regular = factor_from(scaling_start_);
    a_ = DistCsr<T>(Csr<T>());
    return is_regular;
  } catch (const NotPositiveDefinite&) {
    return false;
  } catch (const Declined&) {
    return false;
  }

  void solve(const T* b, T* x) const override {
    Buffer<Wide<T>> y(map_.owned());
    for (std::int64_t i = 0; i < y.size(); ++i) y[i] = Wide<T>(b[i]) * scaling_.rows[i];
    mumps_->solve(reinterpret_cast<W*>(y.data()));
    for (std::int64_t i = 0; i < y.size(); ++i) x[i] = T(y[i] * scaling_.columns[i]);
  }

  RankReport rank() const override { return found_; }

  std::string describe() const override {
    FactorCost cost = mumps_->cost();
    cost.bytes = all_bytes_;
    const bool is_regular = found_.rank == Rank::full && !found_.is_singular;
    return fmt::format(
        "MUMPS factors the matrix on {}. Its factors have {}, when ordered by {}.{}",
        root_works_ ? "all ranks" : "all ranks but the first", in_words(cost),
        cost_.ordering == CholeskyOrdering::amd ? "minimum degree" : "nested dissection",
        is_regular ? "" : " The matrix is singular to working precision.");
  }

 private:
  static constexpr int kWidth = std::same_as<Wide<T>, W> ? 1 : 2;  // rows of MUMPS for each of A

  const Communicator& comm() const { return map_.comm(); }

  /// `entry(i, k)` in the pattern of the matrix.
  template <Scalar U, class Entry>
  DistCsr<U> with_values(const Entry& entry) const {
    const Rows<T>& a = a_.local;
    CsrArrays<U> arrays{a.cols, Buffer<std::int64_t>(std::span(a.offsets, a.rows + 1), {1}),
                        Buffer<std::int32_t>(std::span(a.columns, a.nonzeros()), {1}),
                        Buffer<U>(a.nonzeros())};
    for (std::int64_t i = 0; i < a.rows; ++i) {
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) arrays.values[k] = entry(i, k);
    }
    return {CsrAccess::adopt(std::move(arrays)), a_.row_map, a_.column_map};
  }

  DistCsr<double> sizes() const {
    return with_values<double>([&](auto, auto k) { return max_norm(a_.local.values[k]); });
  }

  bool is_ground(std::int64_t i) const {
    return std::ranges::binary_search(options_.grounds, map_.to_natural(i));
  }

  /// Scales the matrix, and gives it as MUMPS takes it.
  DistCsr<W> prepare(ScalingStart start) {
    scaling_ = equilibrate_on_ranks(sizes(), symmetry_, start, options_.team);
    DistCsr<Wide<T>> scaled = with_values<Wide<T>>([&](auto i, auto k) {
      const std::int32_t j = a_.local.columns[k];
      const double ground = j == i && is_ground(i) ? 2 : 1;
      return Wide<T>(a_.local.values[k]) * scaling_.rows[i] * scaling_.columns[j] * ground;
    });
    if constexpr (kWidth == 2) {
      return real_equivalent(scaled, options_.team);
    } else {
      return scaled;
    }
  }

  /// A root that has no room for a share leaves the factors to the others.
  void start(const RootOrdering& order) {
    Buffer<int> diagonals(kWidth * order.diagonals.size());
    for (int i = 0; i < diagonals.size(); ++i)
      diagonals[i] = kWidth * order.diagonals[i / kWidth] + i % kWidth;
    Buffer<int> positions(kWidth * order.columns.size());
    for (int k = 0; k < positions.size(); ++k)
      positions[kWidth * order.columns[k / kWidth] + k % kWidth] = k + 1;
    const DistCsr<W> a = prepare(ScalingStart::entries);
    double room = 0;
    for (const bool root_works : {true, false}) {
      root_works_ = root_works;
      mumps_.reset();
      mumps_ = std::make_unique<Mumps<W>>(
          a, diagonals, positions,
          MumpsOptions{ranks_, symmetry_ != Symmetry::none, root_works, options_.team.size(),
                       options_.limits.max_memory});
      cost_.bytes = mumps_->cost().bytes;
      room = mumps_->room(cost_.bytes);
      if (comm().all(!comm().is_root() || cost_.bytes <= room)) break;
    }
    check_each_has_room(comm(), cost_.bytes, room, "its share of the factors");
  }

  /// Returns false for another pattern, or unless it `is_last`, for a matrix that may be singular.
  bool factor_from(ScalingStart start, bool is_last = false) {
    const DistCsr<W> a = prepare(start);
    if (!mumps_->take_values(a)) return false;
    const bool is_definite = symmetry_ == Symmetry::definite;
    RankProbe<W> probe(*mumps_, a,
                       is_definite ? std::max(kEpsilon<W>, options_.rounding) : kEpsilon<T>);
    if (is_definite) {
      check_definite(probe);
      found_ = {};
    } else if (is_last || probe.is_clear_of(1 / tuning::kNullSize)) {
      found_ = probe.judge();
    } else {
      return false;
    }
    if (symmetry_ <= Symmetry::hermitian) found_.inertia = inertia_from(probe.pivots());
    all_bytes_ = comm().reduce(mumps_->cost().bytes);
    return true;
  }

  void check_signs() const {
    struct Unfit {
      std::int64_t row;
      double value;
    } own{map_.global_size(), 0};
    if (const auto i = find_unfit_diagonal(a_.local, options_.sign))
      own = {map_.to_natural(*i), std::real(value_at(a_.local, *i, *i))};
    const Unfit first = std::ranges::min(comm().all_gather(own), {}, &Unfit::row);
    if (first.row < map_.global_size())
      refuse_pivot("diagonal entry", first.row, first.value, options_.sign);
  }

  void check_definite(const RankProbe<W>& probe) const {
    const Inertia counts = inertia_from(probe.pivots());
    const bool is_positive = options_.sign > 0;
    const std::int64_t wrong = is_positive ? counts.negative : counts.positive;
    if (wrong == 0 && probe.is_clear_of(tuning::kZeroEigenvalueEpsilons)) return;
    throw NotPositiveDefinite(
        fmt::format("the matrix is not {} definite: {}", is_positive ? "positive" : "negative",
                    wrong > 0 ? fmt::format("its factors have the other sign in {} of {} pivots",
                                            wrong, map_.global_size())
                              : "it is singular to working precision"),
        map_.partition().to_natural(probe.growth().row / kWidth));
  }

  /// Each ground has given a zero eigenvalue the sign of its diagonal entry.
  Inertia inertia_from(const PivotCounts& pivots) const {
    std::int64_t own_negative = 0;
    for (std::int64_t i = 0; i < map_.owned(); ++i)
      own_negative += is_ground(i) && std::real(value_at(a_.local, i, i)) < 0 ? 1 : 0;
    const std::int64_t negative =
        std::max<std::int64_t>(0, pivots.negative / kWidth - comm().total(own_negative));
    const std::int64_t zero = (pivots.null + kWidth - 1) / kWidth + std::ssize(options_.grounds);
    return {map_.global_size() - negative - zero, negative, zero};
  }

  MPI_Comm ranks_;
  Symmetry symmetry_;
  DirectOptions options_;
  IndexMap map_;
  DistCsr<T> a_;  // until it is factored
  ScalingStart scaling_start_ = ScalingStart::entries;
  Scaling scaling_;
  std::unique_ptr<Mumps<W>> mumps_;
  bool root_works_ = true;
  FactorCost cost_;
  double all_bytes_ = 0;
  RankReport found_;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_mumps(MPI_Comm ranks, Symmetry symmetry, const DistCsr<T>& a,
                              const DirectOptions& options) {
  if (symmetry <= Symmetry::hermitian)
    return std::make_unique<MumpsSolver<T, double>>(ranks, symmetry, a, options);
  return std::make_unique<MumpsSolver<T, Wide<T>>>(ranks, symmetry, a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_mumps);

}  // namespace treadle::detail
