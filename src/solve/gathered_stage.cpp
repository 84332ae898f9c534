#include "solve/gathered_stage.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>

#include <treadle/core/error.hpp>

#include "core/os/memory.hpp"
#include "layout/gather.hpp"
#include "sparse/spread/own_rows.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class OnFirstRank final : public Inverse<T> {
 public:
  OnFirstRank(Portion portion, AnyInverse<T> factors)
      : portion_(std::move(portion)), factors_(std::move(factors)) {}

  void apply(const T* r, T* z) const override {
    on_first(&Inverse<T>::apply, gathered(portion_.ranks(), portion_.placement()->y, r), z);
  }
  void apply_normal(const T* g, T* z) const override {
    on_first(&Inverse<T>::apply_normal, gathered(portion_.ranks(), portion_.placement()->x, g), z);
  }

 private:
  void on_first(void (Inverse<T>::*solve)(const T*, T*) const, const Buffer<T>& whole, T* z) const {
    const Ranks& ranks = portion_.ranks();
    const auto& x = portion_.placement()->x;
    Buffer<T> whole_z(ranks.is_first() ? x.ranges().total() : 0);
    if (ranks.is_first()) std::invoke(solve, factors_, whole.data(), whole_z.data());
    std::ranges::copy(scattered(ranks, x, whole_z.data()), z);
    ranks.check();
  }

  Portion portion_;
  AnyInverse<T> factors_;
};

template <Scalar T>
std::optional<std::string> objection_to_gathering(const Facts& a, const SolverOptions& options) {
  // The entries as they arrive, in rows, and stored for products; and the vectors of the set-up.
  const double bytes = (3 * sizeof(T) + 16) * static_cast<double>(a.nonzeros) +
                       (2 * sizeof(T) + 32) * static_cast<double>(a.rows + a.cols);
  const double room = room_for(bytes, options.max_memory);
  if (std::max(a.rows, a.cols) > kMaxDimension) return "the matrix is too large for one rank";
  if (bytes <= room) return std::nullopt;
  return fmt::format("the first rank would need about {:.2f} MB for the matrix, and has {:.2f} MB",
                     bytes / 1e6, room / 1e6);
}

/// Gives all ranks what the first has found out.
template <Scalar T>
void share_findings(Stage<T>& stage, const Ranks& ranks) {
  const auto share = [&](auto& value) {
    ranks.broadcast(std::as_writable_bytes(std::span(&value, 1)));
  };
  share(stage.skipped);
  share(stage.singular);
  share(stage.rank);
  share(stage.is_damped);
  share(stage.lu_flops);
  stage.detail = ranks.broadcast(std::move(stage.detail));
}

}  // namespace

template <Scalar T>
Stage<T> gathered_stage(const Rung& rung, const HostSystem<T>& system, const Rows<T>& rows,
                        const Wishes<T>& wishes, double lu_flops) {
  const Ranks& ranks = system.ranks();
  Stage<T> stage{rung.method};
  const std::string objection =
      ranks.broadcast(objection_to_gathering<T>(system.facts(), wishes.options).value_or(""));
  if (!objection.empty()) {
    if (wishes.options.method == Method::cholesky) throw Error(objection);  // as one rank does
    stage.skipped = Reason::out_of_memory;
    stage.detail = fmt::format("It is not gathered, since {}.", objection);
    return stage;
  }
  const Csr<T> whole = gathered_rows(rows, system.portion(), system.team());
  if (ranks.is_first()) {
    Examination<T> examined(rows_of(whole), {}, wishes.options, system.team());
    const Rows<T> seen = examined.rows();
    stage = HostSystem<T>(examined, system.team()).make_stage(rung, &seen, wishes, lu_flops);
  }
  share_findings(stage, ranks);
  if (!ranks.any(stage.inverse != nullptr)) return stage;
  stage.inverse = std::make_unique<OnFirstRank<T>>(system.portion(), std::move(stage.inverse));
  stage.detail =
      fmt::format("The first rank holds the whole matrix, and factors it alone. {}", stage.detail);
  return stage;
}

#define TREADLE_INSTANTIATE(T)                                                        \
  template Stage<T> gathered_stage(const Rung&, const HostSystem<T>&, const Rows<T>&, \
                                   const Wishes<T>&, double);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
