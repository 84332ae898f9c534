// Every rank forms a partial y of full length, and ends with the sum of all. The copies differ by
// rounding, so each entry is taken from its owner's.
#include <algorithm>
#include <bit>

#include "mpi/product.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class ReplicatedProduct final : public SpreadProduct<T> {
 public:
  ReplicatedProduct(Csr<T> columns, const Spread& spread, Exchange exchange)
      : spread_(spread),
        exchange_(exchange),
        messages_(spread.ranks),
        block_(std::move(columns), {.threads = spread.team.size()}),
        sum_(block_.rows(), T{}),
        arrival_(exchange == Exchange::allreduce ? 0 : block_.rows()) {}

  void multiply(const T* x, T* y) override {
    spread_.comm.attempt([&] { product(block_, x, sum_.data()); });
    if (exchange_ == Exchange::allreduce) {
      spread_.comm.allreduce(
          std::span(reinterpret_cast<Real<T>*>(sum_.data()), sum_.bytes() / sizeof(Real<T>)));
    } else {
      sum_by_rounds();
    }
    const int me = spread_.comm.rank();
    std::copy_n(sum_.data() + spread_.y.begin(me), spread_.y.size(me), y);
  }

  const Matrix<T>& main_block() const override { return block_; }

 private:
  /// The rounds would count some ranks twice unless their number is a power of two, so the surplus
  /// ones are folded in first, and told the result last.
  void sum_by_rounds() {
    const int me = spread_.comm.rank();
    const auto core = static_cast<int>(std::bit_floor<unsigned>(spread_.comm.size()));
    if (me >= core) {
      send(me - core).wait();
      messages_.receive(me - core, sum_.data(), sum_.size()).wait();
      return;
    }
    const bool has_surplus = me + core < spread_.comm.size();
    if (has_surplus) {
      receive(me + core).wait();
      add_arrival();
    }
    for (int d = 1; d < core; d *= 2) {
      // The ranks me, me + d, ... form a cycle of even length, in which this one is at me / d.
      shift((me + d) % core, (me - d + core) % core, me / d);
      add_arrival();
    }
    if (has_surplus) send(me + core).wait();
  }

  void shift(int to, int from, int place) {
    if (exchange_ == Exchange::synchronous) {
      send(to);
      receive(from).wait();
    } else if (exchange_ == Exchange::ring ? place == 0 : place % 2 == 0) {
      send(to).wait();
      receive(from).wait();
    } else {
      receive(from).wait();
      send(to).wait();
    }
  }

  Messages& send(int to) { return messages_.send(to, sum_.data(), sum_.size()); }
  Messages& receive(int from) { return messages_.receive(from, arrival_.data(), arrival_.size()); }

  void add_arrival() {
    for (std::int64_t i = 0; i < sum_.size(); ++i) sum_[i] += arrival_[i];
  }

  const Spread& spread_;
  Exchange exchange_;
  Messages messages_;
  Matrix<T> block_;
  Buffer<T> sum_;
  Buffer<T> arrival_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<SpreadProduct<T>> replicated(Csr<T> columns, const Spread& spread,
                                             Exchange exchange) {
  std::unique_ptr<SpreadProduct<T>> made;
  spread.comm.together(
      [&] { made = std::make_unique<ReplicatedProduct<T>>(std::move(columns), spread, exchange); });
  return made;
}

#define TREADLE_INSTANTIATE(T) \
  template std::unique_ptr<SpreadProduct<T>> replicated(Csr<T>, const Spread&, Exchange);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
