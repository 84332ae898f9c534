#include "solve/two_way_solver.hpp"

#include <algorithm>

#include <treadle/core/overlap.hpp>

#include "direct/checks.hpp"

namespace treadle::detail {

// A transpose is solved as the adjoint, for the conjugates.
template <Scalar T>
Report TwoWaySolver<T>::solve_with(Operation operation, std::span<const T> b, std::span<T> x,
                                   const SolveOptions& options) const {
  if (operation > Operation::adjoint) throw Error("no such operation");
  if (operation == Operation::plain) return this->solve(b, x, options);
  if (operation == Operation::adjoint || !kIsComplex<T>) return adjoint().solve(b, x, options);
  return this->system().comm().together([&] {
    if (overlap(b, x)) throw Error("b and x overlap");
    std::vector<T> turned_b(b.size());
    std::vector<T> turned_x(x.size());
    std::ranges::transform(b, turned_b.begin(), conjugate<T>);
    if (options.x_is_guess) std::ranges::transform(x, turned_x.begin(), conjugate<T>);
    Report report = adjoint().solve(turned_b, turned_x, options);
    std::ranges::transform(turned_x, x.begin(), conjugate<T>);
    return report;
  });
}

template <Scalar T>
std::vector<Report> TwoWaySolver<T>::solve_block(std::span<const T> b, std::span<T> x,
                                                 std::int64_t vectors, Operation operation,
                                                 const SolveOptions& options) const {
  const System<T>& system = this->system();
  std::int64_t rows = system.row_map().owned();
  std::int64_t cols = system.column_map().owned();
  if (operation != Operation::plain) std::swap(rows, cols);
  return system.comm().together([&] {
    system.comm().check_same(
        {{"the number of vectors", vectors}, {"the operation", static_cast<int>(operation)}});
    check_block("b", b, vectors, rows, /*is_read=*/true);
    check_block<T>("x", x, vectors, cols, options.x_is_guess);
    if (overlap(b, x)) throw Error("b and x overlap");
    std::vector<Report> reports;
    for (std::int64_t j = 0; j < vectors && (j == 0 || reports.back().reason != Reason::stopped);
         ++j)
      reports.push_back(
          solve_with(operation, b.subspan(j * rows, rows), x.subspan(j * cols, cols), options));
    return reports;
  });
}

template <Scalar T>
void TwoWaySolver<T>::take(const DistCsr<T>& a) {
  adjoint_.reset();
  this->update(a);
}

template <Scalar T>
const SolverCore<T>& TwoWaySolver<T>::adjoint() const {
  const std::scoped_lock lock(mutex_);
  if (!adjoint_) adjoint_ = this->system().comm().together([&] { return this->for_adjoint(); });
  return *adjoint_;
}

TREADLE_INSTANTIATE_CLASS(TwoWaySolver);

}  // namespace treadle::detail
