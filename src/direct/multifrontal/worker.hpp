// Assembles and factors fronts, one at a time.
#pragma once

#include <atomic>
#include <vector>

#include "direct/dense/front.hpp"
#include "direct/multifrontal/contribution.hpp"
#include "direct/multifrontal/multifrontal.hpp"
#include "direct/multifrontal/schedule.hpp"

namespace treadle::detail {

/// What the workers of one factorisation share.
template <Scalar F>
struct Job {
  FrontalFactors<F>& factors;
  Pivot<Wide<F>>* pivots;                    ///< by the name of each one's row
  std::array<ScaledRows<Wide<F>>, 2> sides;  ///< whose rows are the columns, and the rows, of A
  Pivoting pivoting;
  std::function<void(double)> on_growth;  ///< gets the bytes that delays add, or give back
  std::vector<Contribution<F>> contributions;
  std::vector<bool> is_odd;
};

template <Scalar F>
class Worker {
 public:
  explicit Worker(Job<F>& job);

  /// Frees what it has, and takes this much.
  void reserve(const WorkSpace& space);

  /// The contribution goes on a stack if the parent lies before `stacked_before`.
  void factor(int s, int stacked_before, const Team& team);

 private:
  using W = Wide<F>;

  /// A child, and where the rows of its contribution go in the front at hand.
  struct Child {
    Contribution<F>* contribution;
    const FactoredFront<F>* factored;
    const int* places;

    int count_before(int place) const {
      return static_cast<int>(std::lower_bound(places, places + contribution->size, place) -
                              places);
    }
  };

  Front<F> lay_out(int s);
  void load(const Supernode& node, const Front<F>& front, int begin, int end);
  void add_children(const Block<F>& half, int side, int begin, int end) const;
  void add_children(const Triangle<F>& half, int side, const Tile& tile, int summed) const;
  void add_delayed(const Supernode& node, const Front<F>& front);
  int eliminate(const Supernode& node, const Front<F>& front, const Team& team);
  void contribute(const Front<F>& front, int pivots, Contribution<F>& to, const Team& team);
  void record_pivots(const Front<F>& front, int pivots);
  FactoredFront<F> store(const Front<F>& front, int pivots, const Team& team);

  Job<F>& job_;
  const AssemblyTree& tree_;
  Symmetry symmetry_;
  int sides_;
  typename Arena<F>::Cursor values_;
  Arena<int>::Cursor names_;
  Buffer<int> local_rows_;  // of the front at hand, by their names
  std::vector<int> places_;
  std::vector<Child> children_;
  Buffer<F> front_space_;
  std::vector<F> pivot_space_;
  std::vector<Real<F>> entries_;  // on the diagonal of A
  std::array<Buffer<F>, 2> stacks_;
  std::array<std::int64_t, 2> tops_{};
  double excess_ = 0;  // the bytes of front_space_ that are due to delays
};

}  // namespace treadle::detail
