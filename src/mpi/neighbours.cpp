#include <utility>

#include "mpi/product.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class NeighbourProduct final : public SpreadProduct<T> {
 public:
  NeighbourProduct(Cut<T> cut, HeldBy held_by, const Spread& spread)
      : held_by_(held_by), border_(spread.ranks, spread.x, spread.y, cut, spread.team) {
    spread.comm.together([&] {
      interior_ = std::make_unique<Matrix<T>>(std::move(cut.inside),
                                              MatrixOptions{.threads = spread.team.size()});
    });
  }

  void multiply(const T* x, T* y) override {
    border_.multiply(x, y, held_by_, Operation::plain, [&] { product(*interior_, x, y); });
  }

  const Matrix<T>& main_block() const override {
    return interior_->nonzeros() >= border_.matrix().nonzeros() ? *interior_ : border_.matrix();
  }

 private:
  HeldBy held_by_;
  Border<T> border_;
  std::unique_ptr<Matrix<T>> interior_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<SpreadProduct<T>> with_neighbours(Cut<T> cut, HeldBy held_by,
                                                  const Spread& spread) {
  return std::make_unique<NeighbourProduct<T>>(std::move(cut), held_by, spread);
}

#define TREADLE_INSTANTIATE(T) \
  template std::unique_ptr<SpreadProduct<T>> with_neighbours(Cut<T>, HeldBy, const Spread&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
