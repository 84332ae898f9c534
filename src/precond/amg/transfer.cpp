#include "precond/amg/transfer.hpp"

#include <treadle/scan/detail/counting_sort.hpp>

#include "krylov/host_space.hpp"
#include "precond/amg/galerkin.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {
namespace {

template <Scalar L>
class MatrixTransfer final : public Transfer<L> {
 public:
  MatrixTransfer(Csr<L> prolongator, const Team& team)
      : team_(team),
        p_(std::move(prolongator)),
        r_(adjoint(rows_of(p_), team)),
        up_(MatrixAccess<L>::make(rows_of(p_), team)),
        down_(MatrixAccess<L>::make(rows_of(r_), team)),
        fine_(p_.rows(), team) {}

  void restrict_rest(const L* r, L* y, L* coarse) const override {
    fine_.run([=](std::int64_t i) { y[i] = r[i] - y[i]; });
    product(down_, y, coarse);
  }

  void correct(const L* coarse, Real<L> factor, L* x) const override {
    product(up_, coarse, x, L{factor}, L{1});
  }

  Csr<Wide<L>> project(const Rows<Wide<L>>& a) const override {
    return galerkin_product(rows_of(r_), a, rows_of(p_), team_);
  }

 private:
  Team team_;
  Csr<L> p_;
  Csr<L> r_;
  Matrix<L> up_;
  Matrix<L> down_;
  HostSpace<L> fine_;
};

template <Scalar L>
class PlainTransfer final : public Transfer<L> {
 public:
  PlainTransfer(const Aggregates& aggregates, int block, const Team& team)
      : team_(team),
        fine_(aggregates.of_node.size() * block, team),
        size_(static_cast<std::int32_t>(aggregates.count * block)),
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

  void restrict_rest(const L* r, L* y, L* coarse) const override {
    fine_.run([=](std::int64_t i) { y[i] = r[i] - y[i]; });
    for_rows(restriction(), team_, [&](std::int64_t row, std::int64_t end) {
      for (; row < end; ++row) {
        L sum{};
        for (const std::int32_t i : restriction().columns_of(row)) sum += y[i];
        coarse[row] = sum;
      }
    });
  }

  void correct(const L* coarse, Real<L> factor, L* x) const override {
    fine_.run([=, owners = owners_.data(), loose = size_,
               factor = kOvercorrection * factor](std::int64_t i) {
      if (owners[i] != loose) x[i] += factor * coarse[owners[i]];
    });
  }

  Csr<Wide<L>> project(const Rows<Wide<L>>& a) const override {
    using W = Wide<L>;
    return build_rows<W>({size_, size_, a.nonzeros() / 2}, team_, [&] {
      return [&, sum = RowSum<W>(size_ + 1)](std::int64_t row, RowWriter<W>& out) mutable {
        double terms = 0;
        for (const std::int32_t i : restriction().columns_of(row)) {
          prefetch_row(a, i);
          for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
            sum.add(owners_[a.columns[k]], a.values[k]);
            terms += std::abs(a.values[k]);
          }
        }
        const bool is_null = is_cancelled(sum[row], terms);
        sum.sort();
        sum.drain([&](std::int32_t column, W value) {
          if (column != size_ && !is_null) out.add(column, value);
        });
      };
    });
  }

 private:
  // Steps between aggregates hold more energy than the slopes that they stand for, so the coarse
  // correction comes out too short.
  static constexpr Real<L> kOvercorrection = 1.75;

  Pattern restriction() const { return {size_, fine_.size(), starts_.data(), members_.data()}; }

  Team team_;
  HostSpace<L> fine_;
  std::int32_t size_;             // of the coarse level
  Buffer<std::int32_t> owners_;   // the coarse row of each fine one, or `size_` for none
  Buffer<std::int32_t> members_;  // the fine rows, by owner
  Buffer<std::int64_t> starts_;
};

}  // namespace

template <Scalar L>
std::unique_ptr<Transfer<L>> transfer_by(Csr<L> prolongator, const Team& team) {
  return std::make_unique<MatrixTransfer<L>>(std::move(prolongator), team);
}

template <Scalar L>
std::unique_ptr<Transfer<L>> plain_transfer(const Aggregates& aggregates, int block,
                                            const Team& team) {
  return std::make_unique<PlainTransfer<L>>(aggregates, block, team);
}

#define TREADLE_INSTANTIATE(L)                                            \
  template std::unique_ptr<Transfer<L>> transfer_by(Csr<L>, const Team&); \
  template std::unique_ptr<Transfer<L>> plain_transfer<L>(const Aggregates&, int, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
