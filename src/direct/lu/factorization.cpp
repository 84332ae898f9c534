#include "direct/factorization.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "direct/lu/lu.hpp"
#include "direct/tuning.hpp"
#include "dist/column_weights.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// Least squares factors the augmented system [d I, A; A', -e I], which gives the x that minimises
/// |b - A x|^2 + d e |x|^2.
enum class LuForm : std::uint8_t {
  square,     ///< A itself
  full_rank,  ///< the smaller of the two diagonal blocks is zero
  damped,     ///< for any rank; refinement takes out the damping, but for tiny singular values
};

template <Scalar W>
Csr<W> augmented(const Rows<W>& a, LuForm form, const std::vector<double>& column_scales,
                 const Team& team) {
  const Csr<W> transposed = adjoint(a, team);
  const Rows<W> below = rows_of(transposed);
  const std::int64_t size = a.rows + a.cols;
  const double d = form == LuForm::damped || a.rows > a.cols ? tuning::kDamping : 0;
  const double e = form == LuForm::damped || a.rows < a.cols ? tuning::kDamping : 0;
  return build_rows<W>({size, size, 2 * a.nonzeros() + size}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      if (const std::int64_t j = i - a.rows; j >= 0) {
        for (auto k = below.offsets[j]; k < below.offsets[j + 1]; ++k) {
          out.add(below.columns[k], below.values[k] * column_scales[j]);
        }
        out.add(i, -e);
        return;
      }
      out.add(i, d);
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        out.add(a.rows + a.columns[k], a.values[k] * column_scales[a.columns[k]]);
      }
    };
  });
}

template <Scalar W>
Csr<W> grounded(const Rows<W>& a, std::span<const std::int64_t> grounds, const Team& team) {
  Csr<W> copy = copy_of(a, team);
  for (const std::int64_t i : grounds) copy.values()[find_entry(a, i, i) - a.values] *= 2;
  return copy;
}

template <Scalar T>
class LuFactorization final : public Factorization<T> {
 public:
  LuFactorization(const DistCsr<T>& a, DirectOptions options)
      : Factorization<T>(a), a_(a), options_(std::move(options)) {}

  FactorCost analyse() override {
    return order(a_.is_square() ? LuForm::square : LuForm::full_rank);
  }

  void factor() override {
    compute();
    is_deficient_ = lu_->is_singular();
    if (form_ == LuForm::square) {
      found_ = {.rank = lu_->rank(), .is_singular = is_deficient_};
    } else if (is_deficient_) {
      found_.rank = Rank::deficient;
    }
    if (found_.is_singular ? !lu_->solves_consistent_systems() : is_deficient_) damp();
    if (form_ == LuForm::full_rank && a_.local.rows < a_.local.cols) {
      adjoint_ = adjoint(Converted<W>(a_.local, options_.team).rows(), options_.team);
    }
    a_ = DistCsr<T>(Csr<T>());
  }

  void solve(const T* b, T* x) const override {
    std::vector<W> work(this->cols() + column_scales_.size());
    std::copy_n(b, this->cols(), work.begin());
    solve_in(std::move(work), x);
  }

  // Eliminating the upper block leaves -C A' A C / d in the lower.
  void solve_normal(const T* g, T* x) const override {
    std::vector<W> work(this->cols() + column_scales_.size());
    for (std::int64_t j = 0; j < this->rows(); ++j)
      work[this->cols() + j] = W(g[j]) / -tuning::kDamping;
    solve_in(std::move(work), x);
  }

  RankReport rank() const override { return found_; }

  std::string describe() const override {
    const char* const finding = found_.is_singular ? ", and show the matrix to be singular"
                                                   : ". The rank is not full, so singular values "
                                                     "under about 1e-7 of the largest are dropped";
    return fmt::format("The factors have {} entries{}.", lu_->entries(),
                       is_deficient_ ? finding : "");
  }

 private:
  using W = Wide<T>;

  FactorCost order(LuForm form) {
    const Team& team = options_.team;
    const Pattern& shape = a_.local;
    if (shape.nonzeros() * (form == LuForm::square ? 1 : 2) + shape.rows + shape.cols >
        kMostLuEntries) {
      throw Declined(Declined::Cause::size, "the matrix has more entries than SuperLU can index");
    }
    form_ = form;
    lu_.reset();
    const Converted<W> wide(a_.local, team);
    std::optional<Csr<W>> changed;
    if (form != LuForm::square) {
      scale_columns();
      changed = augmented(wide.rows(), form, column_scales_, team);
    } else if (!options_.grounds.empty()) {
      changed = grounded(wide.rows(), options_.grounds, team);
    }
    lu_ = std::make_unique<Lu<W>>(changed ? rows_of(*changed) : wide.rows(), team);
    const auto& [places, entries, flops] = lu_->plan().ordering;
    return {2 * entries, flops, flops / tuning::kScalarFlopsPerCycle, lu_->plan().bytes};
  }

  /// Unless the matrix is tall it gets one scale for all, which keeps the solution of least norm.
  void scale_columns() {
    column_scales_.assign(a_.local.cols, 1 / options_.scale);
    if (a_.local.rows > a_.local.cols)
      std::ranges::copy(weigh_columns(a_).each, column_scales_.begin());
  }

  void compute() {
    const LuPlan& plan = lu_->plan();
    if (const auto left = static_cast<double>(address_space_left()); plan.address_space > left) {
      throw Declined(
          Declined::Cause::size,
          fmt::format("SuperLU needs about {:.2f} MB of address space, and {:.2f} MB are at hand",
                      plan.address_space / 1e6, left / 1e6));
    }
    if (!plan.indexable)
      throw Declined(Declined::Cause::size, "the factors have more entries than SuperLU can index");
    lu_->factor(form_ == LuForm::full_rank ? IfSingular::leave : IfSingular::shift, kEpsilon<T>);
  }

  void damp() try {
    found_.is_damped = true;
    check_affordable(order(LuForm::damped), options_);
    compute();
  } catch (const Declined& refusal) {
    throw Declined(
        refusal.cause(),
        fmt::format(
            "the matrix is too singular for plain factors, and damped ones were ruled out: {}",
            refusal.what()));
  }

  void solve_in(std::vector<W> work, T* x) const {
    lu_->solve(work);
    if (adjoint_.rows() > 0) {
      // The lower block says x = C C A' s / e. Taken from there, x has no part in the null space.
      const double scale = column_scales_.front();
      for (std::int64_t i = 0; i < this->cols(); ++i)
        work[i] = work[i] * scale / tuning::kDamping * scale;
      return multiply_precisely(rows_of(adjoint_), work.data(), x, options_.team);
    }
    for (std::int64_t j = 0; j < this->rows(); ++j) {
      x[j] = static_cast<T>(form_ == LuForm::square ? work[j]
                                                    : work[this->cols() + j] * column_scales_[j]);
    }
  }

  DistCsr<T> a_;  // until it is factored
  DirectOptions options_;
  LuForm form_ = LuForm::square;
  std::vector<double> column_scales_;  // C, of an augmented system
  std::unique_ptr<Lu<W>> lu_;
  Csr<W> adjoint_;  // only of a wide matrix of full rank
  bool is_deficient_ = false;
  RankReport found_;
};

}  // namespace

template <Scalar T>
AnyFactorization<T> make_lu(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<LuFactorization<T>>(a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_lu);

}  // namespace treadle::detail
