#include "precond/renumbered.hpp"

#include "sparse/ordering/locality.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class Renumbered final : public Precond<T> {
 public:
  Renumbered(const Host& host, Buffer<std::int32_t> order, AnyPrecond<T> inner)
      : Precond<T>(order.size()),
        space_(IndexMap(order.size()), host),
        order_(std::move(order)),
        inner_(std::move(inner)) {}

  void apply(const T* r, T* z) const override {
    auto held = std::array{space_.vector(), space_.vector()};
    T* const own_r = held[0].data();
    T* const own_z = held[1].data();
    space_.run([=, order = order_.data()](std::int64_t k) { own_r[k] = r[order[k]]; });
    inner_->apply(own_r, own_z);
    space_.run([=, order = order_.data()](std::int64_t k) { z[order[k]] = own_z[k]; });
  }

  std::string describe() const override { return inner_->describe(); }

 private:
  HostSpace<T> space_;
  Buffer<std::int32_t> order_;
  AnyPrecond<T> inner_;
};

}  // namespace

template <Scalar T>
AnyPrecond<T> make_renumbered(PrecondFactory<Host, T> make, const Host& host,
                              const PrecondMatrix<T>& a, const PrecondOptions<T>& options) {
  const Rows<T>& rows = a.csr.local;
  if (options.is_lean || !is_scattered(rows)) return make(host, a, options);
  Buffer<std::int32_t> order =
      is_one_way(rows) ? downwind_order(rows) : breadth_first_order(rows, {rows.rows});
  const DistCsr<T> moved(renumbered(rows, order, host.team));
  return std::make_unique<Renumbered<T>>(host, std::move(order),
                                         make(host, {moved, nullptr, a.hermitian}, options));
}

TREADLE_INSTANTIATE_FUNCTION(make_renumbered);

}  // namespace treadle::detail
