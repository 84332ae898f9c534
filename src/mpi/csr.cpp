#include <treadle/mpi/csr.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "comm/gather.hpp"
#include "dist/algebra.hpp"
#include "dist/node_layout.hpp"
#include "mpi/held_matrix.hpp"
#include "solve/checks.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::mpi {

using namespace detail;

namespace {

void check_length(std::string_view what, std::int64_t length, std::int64_t count,
                  std::int64_t each) {
  if (count >= 0 && (each == 0 ? length == 0 : length % each == 0 && length / each == count))
    return;
  throw Error(
      fmt::format("{} has {} values, but must hold {} of {} each", what, length, count, each));
}

/// `move(vector)` for each of `count` vectors, whose results have `length`.
template <Scalar T, class Move>
Buffer<T> for_each_vector(const IndexMap& map, std::span<const T> all, std::int64_t count,
                          std::int64_t each, std::int64_t length, const Move& move) {
  return map.comm().together([&] {
    map.comm().check_same({{"the number of vectors", count}});
    check_length("the array", std::ssize(all), count, each);
    Buffer<T> moved(count * length);
    for (std::int64_t j = 0; j < count; ++j)
      std::ranges::copy(move(map, all.data() + j * each), moved.data() + j * length);
    return moved;
  });
}

std::int64_t length_on_root(const IndexMap& map) {
  return map.comm().is_root() ? map.global_size() : 0;
}

}  // namespace

std::int64_t Distribution::size() const {
  return map_->owned();
}

std::int64_t Distribution::index(std::int64_t i) const {
  if (i < 0 || i >= size()) throw Error(fmt::format("{} is outside a segment of {}", i, size()));
  return map_->to_natural(i);
}

template <Scalar T>
Buffer<T> Distribution::scatter(std::span<const T> whole, std::int64_t count) const {
  if (!map_->comm().is_root()) whole = {};
  return for_each_vector(*map_, whole, count, length_on_root(*map_), size(), scatter_from_root<T>);
}

template <Scalar T>
Buffer<T> Distribution::gather(std::span<const T> segments, std::int64_t count) const {
  return for_each_vector(
      *map_, segments, count, size(), length_on_root(*map_),
      [](const IndexMap& map, const T* own) { return gather_to_root(map, own); });
}

template <Scalar T>
Csr<T>::Csr(MPI_Comm ranks, Triplets<T> entries, const LayoutOptions& options)
    : held_(std::make_unique<HeldMatrix<T>>(hold_entries(ranks, std::move(entries), options))) {}

template <Scalar T>
Csr<T>::Csr(Csr&&) noexcept = default;

template <Scalar T>
Csr<T>& Csr<T>::operator=(Csr&&) noexcept = default;

template <Scalar T>
Csr<T>::~Csr() = default;

template <Scalar T>
Layout Csr<T>::layout() const {
  return held_->layout;
}

template <Scalar T>
Exchange Csr<T>::exchange() const {
  return held_->exchange;
}

template <Scalar T>
Distribution Csr<T>::x() const {
  return Distribution(std::make_shared<IndexMap>(held_->csr.column_map.without_ghosts()));
}

template <Scalar T>
Distribution Csr<T>::y() const {
  return Distribution(std::make_shared<IndexMap>(held_->csr.row_map.without_ghosts()));
}

template <Scalar T>
std::vector<std::int64_t> Csr<T>::nonzeros_by_rank() const {
  return held_->comm.all_gather(held_->csr.local.nonzeros());
}

template <Scalar T>
std::vector<T> Csr<T>::row_sums() const {
  return held_->comm.together(
      [&] { return detail::row_sums(assembled(held_->csr, held_->team).local, held_->team); });
}

template <Scalar T>
bool Csr<T>::rows_sum_to_zero() const {
  return held_->comm.together([&] {
    return held_->comm.all(
        row_statistics(assembled(held_->csr, held_->team).local, held_->team).rows_cancel);
  });
}

template <Scalar T>
std::vector<double> Csr<T>::scatter_points(const Coordinates& whole) const {
  const Communicator& comm = held_->comm;
  const IndexMap& x = held_->csr.column_map;
  return comm.together([&] {
    struct {
      int dimensions;
      std::int64_t count;
    } points{whole.dimensions, 0};
    if (comm.is_root() && !whole.values.empty()) {
      check_coordinates(whole, x.global_size());
      points.count = std::ssize(whole.values) / whole.dimensions;
    }
    points = comm.broadcast(points);
    if (points.count == 0 || !held_->csr.is_square()) return std::vector<double>();
    const DistCsr<T> a = assembled(held_->csr, held_->team);
    const NodeLayout layout =
        find_nodes(a.local, a.column_map, static_cast<int>(x.global_size() / points.count));
    std::vector<double> own(points.dimensions * x.owned());
    Buffer<double> of_all(length_on_root(x));
    for (int axis = 0; axis < points.dimensions; ++axis) {
      for (std::int64_t i = 0; i < of_all.size(); ++i)
        of_all[i] = whole.values[layout.node_of(i) * points.dimensions + axis];
      const Buffer<double> segment = scatter_from_root(x, of_all.data());
      for (std::int64_t i = 0; i < segment.size(); ++i)
        own[i * points.dimensions + axis] = segment[i];
    }
    return own;
  });
}

TREADLE_INSTANTIATE_CLASS(Csr);
#define TREADLE_INSTANTIATE(T)                                                      \
  template Buffer<T> Distribution::scatter(std::span<const T>, std::int64_t) const; \
  template Buffer<T> Distribution::gather(std::span<const T>, std::int64_t) const;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::mpi
