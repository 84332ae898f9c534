#include "dist/host_matrix.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "dist/algebra.hpp"
#include "dist/blocks.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::detail {
namespace {

/// A matrix in one process.
template <Scalar T>
class LocalMatrix final : public HostMatrix<T> {
 public:
  LocalMatrix(const Rows<T>& a, const Team& team)
      : HostMatrix<T>(DistCsr<T>(a)), matrix_(MatrixAccess<T>::make(a, team)) {}
  LocalMatrix(Csr<T> a, const Team& team)
      : HostMatrix<T>(DistCsr<T>(rows_of(a))), matrix_(std::move(a), options_for_a_solve(team)) {}

  void apply(const T* x, T* y) const override { product(matrix_, x, y); }
  std::optional<Partial<1>> apply_dot(const T* x, T* y) const override {
    return Partial<1>({product_dot(matrix_, x, y)});
  }
  void apply_add(Real<T> alpha, const T* x, T* y) const override {
    product(matrix_, x, y, T{alpha}, T{1});
  }
  void apply_adjoint(const T* x, T* y) const override {
    matrix_.multiply({x, x + this->rows()}, {y, y + this->cols()},
                     {.operation = Operation::adjoint});
  }

  DistCsr<T> entries() const override { return DistCsr<T>(MatrixAccess<T>::entries(matrix_)); }
  std::int64_t nonzeros() const override { return matrix_.nonzeros(); }
  double cycles() const override { return MatrixAccess<T>::cycles(matrix_); }
  const Matrix<T>& main_block() const override { return matrix_; }
  bool update(const DistCsr<T>& a) override {
    MatrixAccess<T>::update(matrix_, a.local);
    return true;
  }

 private:
  Matrix<T> matrix_;
};

/// The rows, or the columns, of the off-diagonal block: the owned ones in which it has an entry,
/// and then all the ghosts.
template <Scalar T>
struct BlockIndices {
  /// Collective. Replaces the local `indices` by their numbers in the block.
  BlockIndices(IndexMap of_vector, std::span<std::int32_t> indices)
      : map(std::move(of_vector)), exchange(map.comm(), map.halo()) {
    Buffer<std::int32_t> numbers(map.size(), 0);
    for (const std::int32_t i : indices) numbers[i] = 1;
    for (std::int32_t i = 0; i < map.owned(); ++i) {
      if (std::exchange(numbers[i], static_cast<std::int32_t>(owned.size())) != 0)
        owned.push_back(i);
    }
    std::iota(numbers.begin() + map.owned(), numbers.end(),
              static_cast<std::int32_t>(owned.size()));
    for (std::int32_t& i : indices) i = numbers[i];
    values = Buffer<T>(std::ssize(owned) + std::ssize(map.ghosts()), T{});
  }

  T* ghost_values() { return values.data() + owned.size(); }
  std::int32_t to_local(std::int32_t k) const {
    return k < std::ssize(owned) ? owned[k]
                                 : static_cast<std::int32_t>(map.owned() + k - std::ssize(owned));
  }

  IndexMap map;
  HaloExchange<T> exchange;
  std::vector<std::int32_t> owned;
  Buffer<T> values;  ///< of x or y, in the product at hand
};

/// A diagonal and an off-diagonal block on each rank, like PETSc's MATMPIAIJ.
template <Scalar T>
class HaloMatrix final : public HostMatrix<T> {
 public:
  HaloMatrix(const DistCsr<T>& a, std::unique_ptr<LocalMatrix<T>> diagonal, Triplets<T> rest,
             const Team& team)
      : HostMatrix<T>(a),
        team_(team),
        diagonal_(std::move(diagonal)),
        rows_(a.row_map, rest.row_indices),
        columns_(a.column_map, rest.column_indices),
        off_diagonal_(assemble(Triplets<T>{rows_.values.size(), columns_.values.size(),
                                           std::move(rest.row_indices),
                                           std::move(rest.column_indices), std::move(rest.values)},
                               team),
                      team) {
    a.comm().check();
  }

  void apply(const T* x, T* y) const override {
    multiply(columns_, rows_, &Operator<T>::apply, x, y, [&] { diagonal_->apply(x, y); });
  }

  std::optional<Partial<1>> apply_dot(const T* x, T* y) const override {
    double inner = 0;
    multiply(columns_, rows_, &Operator<T>::apply, x, y,
             [&] { inner = product_dot(diagonal_->main_block(), x, y); });
    if (!rows_.map.halo().users.empty()) return std::nullopt;  // other ranks have added to y
    double outer = 0;
    for (std::size_t k = 0; k < rows_.owned.size(); ++k) {
      outer += std::real(conjugate(Wide<T>(x[rows_.owned[k]])) * Wide<T>(rows_.values[k]));
    }
    return Partial<1>({inner + outer});
  }

  void apply_add(Real<T> alpha, const T* x, T* y) const override {
    multiply(
        columns_, rows_, &Operator<T>::apply, x, y, [&] { diagonal_->apply_add(alpha, x, y); },
        alpha);
  }

  void apply_adjoint(const T* x, T* y) const override {
    multiply(rows_, columns_, &Operator<T>::apply_adjoint, x, y,
             [&] { diagonal_->apply_adjoint(x, y); });
  }

  DistCsr<T> entries() const override {
    Triplets<T> outer = triplets_of(off_diagonal_.entries().local, team_);
    outer.rows = rows_.map.size();
    outer.cols = columns_.map.size();
    for (std::int32_t& i : outer.row_indices) i = rows_.to_local(i);
    for (std::int32_t& j : outer.column_indices) j = columns_.to_local(j);
    const Csr<T> rest = assemble(std::move(outer), team_);
    return {
        CsrAccess::adopt(concatenate_rows(diagonal_->entries().local, rows_of(rest), {}, team_)),
        rows_.map, columns_.map};
  }

  std::int64_t nonzeros() const override {
    return diagonal_->nonzeros() + off_diagonal_.nonzeros();
  }
  double cycles() const override { return diagonal_->cycles() + off_diagonal_.cycles(); }
  const MatrixOperator<T>& diagonal_block() const override { return *diagonal_; }
  const Matrix<T>& main_block() const override {
    return (diagonal_->nonzeros() >= off_diagonal_.nonzeros() ? *diagonal_ : off_diagonal_)
        .main_block();
  }

 private:
  /// `diagonal()` sets y from the diagonal block. It overlaps the halo exchange of x or, if this
  /// rank has none, that of y. The rest is added times `alpha`.
  template <class Diagonal>
  void multiply(BlockIndices<T>& from, BlockIndices<T>& to,
                void (Operator<T>::*product)(const T*, T*) const, const T* x, T* y,
                const Diagonal& diagonal, Real<T> alpha = 1) const {
    const Communicator& comm = from.map.comm();
    const bool awaits_x = !from.map.halo().owners.empty() || !from.map.halo().users.empty();
    from.exchange.start_forward(x, from.ghost_values());
    for (std::size_t k = 0; k < from.owned.size(); ++k) from.values[k] = x[from.owned[k]];
    if (awaits_x) comm.attempt(diagonal);
    from.exchange.finish_forward();
    comm.attempt([&] { (off_diagonal_.*product)(from.values.data(), to.values.data()); });
    if (alpha != 1) {
      for (T& value : to.values) value *= alpha;
    }
    to.exchange.start_reverse(to.ghost_values());
    if (!awaits_x) comm.attempt(diagonal);
    for (std::size_t k = 0; k < to.owned.size(); ++k) y[to.owned[k]] += to.values[k];
    to.exchange.finish_reverse(y, std::plus());
  }

  Team team_;
  std::unique_ptr<LocalMatrix<T>> diagonal_;
  mutable BlockIndices<T> rows_;
  mutable BlockIndices<T> columns_;
  LocalMatrix<T> off_diagonal_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<HostMatrix<T>> make_host_matrix(DistCsr<T> a, const Team& team) {
  if (a.is_whole()) return std::make_unique<LocalMatrix<T>>(a.local, team);
  Triplets<T> rest;
  auto diagonal = std::make_unique<LocalMatrix<T>>(SplitInPlace<T>(a, rest, team).diagonal(), team);
  a = {Csr<T>(), a.row_map, a.column_map};  // which frees entries that no one else holds
  return std::make_unique<HaloMatrix<T>>(a, std::move(diagonal), std::move(rest), team);
}

template <Scalar T>
void wide_residual(const DistCsr<T>& a, const T* b, const T* x, T* r, const Team& team) {
  Buffer<T> held;
  x = a.column_map.ghosted(x, held);
  for_rows(a.local, team, [&, local = a.local](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      Wide<T> sum{};
      for (auto k = local.offsets[i]; k < local.offsets[i + 1]; ++k) {
        sum += Wide<T>(local.values[k]) * Wide<T>(x[local.columns[k]]);
      }
      r[i] = static_cast<T>(Wide<T>(b[i]) - sum);
    }
  });
}

TREADLE_INSTANTIATE_FUNCTION(make_host_matrix);
TREADLE_INSTANTIATE_FUNCTION(wide_residual);

}  // namespace treadle::detail
