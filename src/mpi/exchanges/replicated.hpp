// Every rank forms a partial y of full length, and ends with the sum of all. The copies differ by
// rounding, so each entry is taken from its owner's.
#pragma once

#include <algorithm>
#include <bit>

#include "comm/gather.hpp"
#include "dist/operator.hpp"
#include "mpi/mpi_communicator.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {

/// `columns` are this rank's own, with the global numbers of their rows.
template <Scalar T>
class ReplicatedProduct final : public Operator<T> {
 public:
  ReplicatedProduct(Csr<T> columns, const IndexMap& rows, MpiCommunicator comm, Exchange exchange,
                    const Team& team)
      : Operator<T>(rows.owned(), columns.cols()),
        comm_(std::move(comm)),
        rows_(rows),
        exchange_(exchange),
        messages_(comm_),
        block_(std::move(columns), {.threads = team.size()}),
        sum_(block_.rows(), T{}),
        arrival_(exchange == Exchange::allreduce ? 0 : block_.rows()) {}

  void apply(const T* x, T* y) const override {
    comm_.attempt([&] { product(block_, x, sum_.data()); });
    if (exchange_ == Exchange::allreduce) {
      comm_.allreduce(
          std::span(reinterpret_cast<Real<T>*>(sum_.data()), sum_.bytes() / sizeof(Real<T>)));
    } else {
      sum_by_rounds();
    }
    std::copy_n(sum_.data() + rows_.first(), this->rows(), y);
  }

  void apply_adjoint(const T* y, T* x) const override {
    block_.multiply(gather_to_all(rows_, y), {x, x + this->cols()},
                    {.operation = Operation::adjoint});
  }

  const Matrix<T>& main_block() const { return block_; }

 private:
  /// Recursive doubling. The rounds would count some ranks twice unless their number is a power of
  /// two, so the surplus ones are folded in first, and told the result last.
  void sum_by_rounds() const {
    const int me = comm_.rank();
    const auto core = static_cast<int>(std::bit_floor<unsigned>(comm_.size()));
    if (me >= core) {
      send(me - core).wait();
      messages_.receive(me - core, sum_.data(), sum_.size()).wait();
      return;
    }
    const bool has_surplus = me + core < comm_.size();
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

  void shift(int to, int from, int place) const {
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

  Messages& send(int to) const { return messages_.send(to, sum_.data(), sum_.size()); }
  Messages& receive(int from) const {
    return messages_.receive(from, arrival_.data(), arrival_.size());
  }

  void add_arrival() const {
    for (std::int64_t i = 0; i < sum_.size(); ++i) sum_[i] += arrival_[i];
  }

  MpiCommunicator comm_;
  IndexMap rows_;
  Exchange exchange_;
  mutable Messages messages_;
  Matrix<T> block_;
  mutable Buffer<T> sum_;
  mutable Buffer<T> arrival_;
};

}  // namespace treadle::detail
