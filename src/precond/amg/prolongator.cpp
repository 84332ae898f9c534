#include "precond/amg/prolongator.hpp"

#include <treadle/scan/detail/counting_sort.hpp>

#include "dist/algebra.hpp"
#include "dist/overlap.hpp"
#include "krylov/host.hpp"
#include "precond/amg/block_products.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/galerkin.hpp"
#include "sparse/csr/row_sum.hpp"
#include "sparse/formats/candidate.hpp"

namespace treadle::detail {
namespace {

template <Scalar L>
class MatrixProlongator final : public Prolongator<L> {
 public:
  MatrixProlongator(DistCsr<L> p, int width, const Team& team)
      : Prolongator<L>(p.row_map.owned(), p.column_map.owned()),
        team_(team),
        width_(width),
        p_(std::move(p)),
        r_(assembled(adjoint(p_, team), team)),
        up_(make_host_matrix(p_, team)),
        down_(make_host_matrix(r_, team)) {}

  void apply(const L* coarse, L* x) const override { up_->apply(coarse, x); }
  void apply_add(Real<L> alpha, const L* coarse, L* x) const override {
    up_->apply_add(alpha, coarse, x);
  }
  void apply_adjoint(const L* x, L* coarse) const override { down_->apply(x, coarse); }

  DistCsr<Wide<L>> galerkin_product(const DistCsr<Wide<L>>& a) const override {
    if (width_ == 1) return detail::galerkin_product(r_, a, p_, team_);
    const DistCsr<Wide<L>> middle = right_factor(r_.column_map, a, team_);
    const DistCsr<L> right = right_factor(middle.column_map, p_, team_);
    return pruned(
        galerkin_in_blocks(r_.local, middle.local, right.local, this->rows(), width_, team_),
        r_.row_map, right.column_map);
  }

  double growth(const DistCsr<Wide<L>>& a) const override {
    const double entries = a.comm().reduce(sampled_entries(a.local));
    return entries / static_cast<double>(a.nonzeros());
  }

  Buffer<double> lumped(std::span<const double> masses) const override {
    const auto times_sizes = [&](const Rows<L>& m, const auto& value, const auto& factor) {
      Buffer<double> sums(m.rows);
      for_rows(m, team_, [&](std::int64_t i, std::int64_t end) {
        for (; i < end; ++i) {
          double sum = 0;
          for (auto k = m.offsets[i]; k < m.offsets[i + 1]; ++k)
            sum += max_norm(m.values[k]) * value(m.columns[k]);
          sums[i] = sum * factor(i);
        }
      });
      return sums;
    };
    const auto one = [](std::int64_t) { return 1.0; };
    const Buffer<double> fine = times_sizes(p_.local, one, [&](auto i) { return masses[i]; });
    Buffer<double> held;
    const double* const all = r_.column_map.ghosted(fine.data(), held);
    return times_sizes(r_.local, [&](auto i) { return all[i]; }, one);
  }

  DistCsr<L> entries() const override { return p_; }

 private:
  /// Of this rank's rows of R A P, but for the terms that only other ranks' rows give.
  double sampled_entries(const Pattern& a) const {
    const std::int64_t samples = std::min(tuning::kGrowthSamples, this->cols() / width_ / 8);
    if (samples < 2) return 0;
    RowSum<float> r_a(a.cols);
    RowSum<float> r_a_p(p_.local.cols);
    const auto add_row = [](const Pattern& of, std::int32_t i, RowSum<float>& to) {
      if (i >= of.rows) return;
      for (const std::int32_t j : of.columns_of(i)) to.add(j, 0);
    };
    double entries = 0;
    double longest = 0;  // which is left out, since a few hubs do no harm
    for (std::int64_t s = 0; s < samples; ++s) {
      for (const std::int32_t i : r_.local.columns_of(sample_at(s, samples, this->cols())))
        add_row(a, i, r_a);
      r_a.drain([&](std::int32_t j, float) { add_row(p_.local, j, r_a_p); });
      double length = 0;
      r_a_p.drain([&](std::int32_t, float) { ++length; });
      entries += length;
      longest = std::max(longest, length);
    }
    return (entries - longest) * this->cols() / static_cast<double>(samples - 1);
  }

  Team team_;
  int width_;
  DistCsr<L> p_;
  DistCsr<L> r_;
  AnyOperator<L> up_;
  AnyOperator<L> down_;
};

template <Scalar L>
class PiecewiseConstant final : public Prolongator<L> {
 public:
  PiecewiseConstant(const Aggregates& aggregates, int block, IndexMap coarse, const Team& team)
      : Prolongator<L>(aggregates.of_node.size() * block, aggregates.count * block),
        team_(team),
        coarse_(std::move(coarse)),
        fine_(IndexMap(this->rows()), {team}),
        size_(static_cast<std::int32_t>(this->cols())),
        owners_(fine_.size()),
        members_(fine_.size()) {
    fine_.run([&](std::int64_t i) {
      const auto row = static_cast<std::int32_t>(i);
      const std::int32_t group = aggregates.of_node[row / block];
      owners_[i] = group == Aggregates::kNone ? size_ : group * block + row % block;
    });
    const auto place_rows = [&](std::int64_t i, std::int64_t end, const auto& place) {
      for (; i < end; ++i) members_[place(i)] = static_cast<std::int32_t>(i);
    };
    starts_ = counting_sort(std::span<const std::int32_t>(owners_), size_ + 1, team, place_rows);
  }

  void apply(const L* coarse, L* x) const override {
    fine_.run(steps::Clear<L>{x});
    apply_add(1, coarse, x);
  }

  void apply_adjoint(const L* x, L* coarse) const override {
    for_rows(restriction(), team_, [&](std::int64_t row, std::int64_t end) {
      for (; row < end; ++row) {
        L sum{};
        for (const std::int32_t i : restriction().columns_of(row)) sum += x[i];
        coarse[row] = sum;
      }
    });
  }

  void apply_add(Real<L> alpha, const L* coarse, L* x) const override {
    fine_.run([=, owners = owners_.data(), loose = size_](std::int64_t i) {
      if (owners[i] != loose) x[i] += alpha * coarse[owners[i]];
    });
  }

  Buffer<double> lumped(std::span<const double> masses) const override {
    Buffer<double> sums(size_ + 1, 0);
    for (std::int64_t i = 0; i < this->rows(); ++i) sums[owners_[i]] += masses[i];
    sums.truncate(size_);
    return sums;
  }

  Real<L> overcorrection() const override { return tuning::kOvercorrection; }

  DistCsr<L> entries() const override {
    return DistCsr<L>(build_rows<L>({this->rows(), size_, this->rows()}, team_, [&] {
      return [&](std::int64_t i, RowWriter<L>& out) {
        if (owners_[i] != size_) out.add(owners_[i], 1);
      };
    }));
  }

  DistCsr<Wide<L>> galerkin_product(const DistCsr<Wide<L>>& matrix) const override {
    using W = Wide<L>;
    const Rows<W>& a = matrix.local;
    Buffer<std::int32_t> all;
    const IndexMap columns = own_ghosts(matrix.column_map, all);
    const std::int32_t* const owners = matrix.is_whole() ? owners_.data() : all.data();
    const auto loose = static_cast<std::int32_t>(columns.size());
    Csr<W> product = build_rows<W>({size_, loose, a.nonzeros() / 2}, team_, [&] {
      return [&, sum = RowSum<W>(loose + 1)](std::int64_t row, RowWriter<W>& out) mutable {
        double terms = 0;
        for (const std::int32_t i : restriction().columns_of(row)) {
          prefetch_row(a, i);
          for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
            sum.add(owners[a.columns[k]], a.values[k]);
            terms += std::abs(a.values[k]);
          }
        }
        const bool is_null = is_cancelled(sum[row], terms);
        sum.sort();
        sum.drain([&](std::int32_t column, W value) {
          if (column != loose && !is_null) out.add(column, value);
        });
      };
    });
    return {std::move(product), coarse_, columns};
  }

 private:
  Pattern restriction() const { return {size_, fine_.size(), starts_.data(), members_.data()}; }

  /// The coarse map with the owners of the ghosts of `fine`. On several ranks, it sets `owners` to
  /// the local one of each column, or to the size of that map for none.
  IndexMap own_ghosts(const IndexMap& fine, Buffer<std::int32_t>& owners) const {
    if (fine.is_whole()) return coarse_;
    constexpr std::int64_t kLoose = -1;
    Buffer<std::int64_t> global(fine.size());
    for (std::int64_t i = 0; i < fine.owned(); ++i)
      global[i] = owners_[i] == size_ ? kLoose : coarse_.to_global(owners_[i]);
    fine.update_ghosts(global.data());
    std::vector<std::int64_t> ghosts(global.begin() + fine.owned(), global.end());
    std::erase(ghosts, kLoose);
    std::ranges::sort(ghosts);
    ghosts.erase(std::ranges::unique(ghosts).begin(), ghosts.end());
    IndexMap coarse = coarse_.with_ghosts(std::move(ghosts));
    owners = Buffer<std::int32_t>(fine.size());
    std::ranges::transform(global, owners.begin(), [&](std::int64_t owner) {
      return owner == kLoose ? static_cast<std::int32_t>(coarse.size()) : coarse.to_local(owner);
    });
    return coarse;
  }

  Team team_;
  IndexMap coarse_;
  HostSpace<L> fine_;
  std::int32_t size_;             // of the coarse level
  Buffer<std::int32_t> owners_;   // the coarse row of each fine one, or `size_` for none
  Buffer<std::int32_t> members_;  // the fine rows, by owner
  Buffer<std::int64_t> starts_;
};

template <Scalar L>
class MigratedProlongator final : public Prolongator<L> {
 public:
  MigratedProlongator(AnyProlongator<L> p, const Migration& migration, const Team& team)
      : Prolongator<L>(p->rows(), migration.to().owned()),
        p_(std::move(p)),
        migration_(migration),
        team_(team),
        at_home_(p_->cols()),
        mover_(migration) {}

  void apply(const L* coarse, L* x) const override {
    mover_.back(coarse, at_home_.data());
    p_->apply(at_home_.data(), x);
  }
  void apply_add(Real<L> alpha, const L* coarse, L* x) const override {
    mover_.back(coarse, at_home_.data());
    p_->apply_add(alpha, at_home_.data(), x);
  }
  void apply_adjoint(const L* x, L* coarse) const override {
    p_->apply_adjoint(x, at_home_.data());
    mover_.forward(at_home_.data(), coarse);
  }

  DistCsr<Wide<L>> galerkin_product(const DistCsr<Wide<L>>& a) const override {
    return migration_.moved(p_->galerkin_product(a), team_);
  }

  Buffer<double> lumped(std::span<const double> masses) const override {
    const std::vector<double> sums = migration_.moved<double>(p_->lumped(masses), 1);
    return Buffer<double>(std::span(sums));
  }

  Real<L> overcorrection() const override { return p_->overcorrection(); }
  DistCsr<L> entries() const override { throw std::logic_error("only one process mirrors levels"); }

 private:
  AnyProlongator<L> p_;
  Migration migration_;
  Team team_;
  mutable Buffer<L> at_home_;
  Mover<L> mover_;
};

}  // namespace

template <Scalar L>
AnyProlongator<L> matrix_prolongator(DistCsr<L> p, int width, const Team& team) {
  return std::make_unique<MatrixProlongator<L>>(std::move(p), width, team);
}

template <Scalar L>
AnyProlongator<L> piecewise_constant_prolongator(const Aggregates& aggregates, int block,
                                                 const IndexMap& coarse, const Team& team) {
  return std::make_unique<PiecewiseConstant<L>>(aggregates, block, coarse, team);
}

template <Scalar L>
AnyProlongator<L> after_migration(AnyProlongator<L> p, const Migration& migration,
                                  const Team& team) {
  return std::make_unique<MigratedProlongator<L>>(std::move(p), migration, team);
}

TREADLE_INSTANTIATE_FUNCTION(after_migration);
TREADLE_INSTANTIATE_FUNCTION(matrix_prolongator);
TREADLE_INSTANTIATE_FUNCTION(piecewise_constant_prolongator);

}  // namespace treadle::detail
