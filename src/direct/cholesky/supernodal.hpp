// Left-looking supernodal Cholesky, as in CHOLMOD, run as a task graph.
#pragma once

#include "core/pool.hpp"
#include "direct/cholesky/factor.hpp"
#include "direct/dense/block.hpp"
#include "direct/symbolic/groups.hpp"

namespace treadle::detail {

template <Scalar T>
class SupernodalFactor final : public Factor<T> {
 public:
  explicit SupernodalFactor(std::shared_ptr<const Analysis> analysis);

  void solve(const T* b, T* x, std::int64_t vectors, const Team& team) const override;
  double log_determinant() const override;

  const Supernodes& supernodes() const { return supernodes_; }
  const RowStructure& structure() const { return structure_; }
  const Groups& groups() const { return groups_; }

  Block<T> block(const Supernode& node) { return block_in(values_.data(), node); }
  Block<const T> block(const Supernode& node) const { return block_in(values_.data(), node); }

  /// For solves.
  const Pool<T>& work_space() const { return work_space_; }
  const Pool<int>& index_space() const { return index_space_; }

 private:
  SmallestPivot factorise(const Rows<T>& a, const FactorOptions& options,
                          const Team& team) override;

  template <class Value>
  static Block<Value> block_in(Value* values, const Supernode& node) {
    return {values + node.block_start, node.height(), node.width, node.height()};
  }

  const Supernodes& supernodes_;
  RowStructure structure_;
  Groups groups_;
  Buffer<T> values_;
  Pool<T> work_space_;
  Pool<int> index_space_;
};

/// Supernodal forward and back substitution, with the contract of `Factor::solve`.
template <Scalar T>
void substitute(const SupernodalFactor<T>& l, const T* b, T* x, std::int64_t vectors,
                const Team& team);

}  // namespace treadle::detail
