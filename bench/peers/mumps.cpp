#include "peers/direct.hpp"

#ifdef BENCH_WITH_MUMPS
#include <dmumps_c.h>
#include <metis.h>
#include <zmumps_c.h>
#endif

#include <algorithm>
#include <stdexcept>
#include <string>

#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph.hpp"

namespace bench {
#ifdef BENCH_WITH_MUMPS
namespace {

/// Debian builds it without METIS, its best ordering, so it is handed that one.
template <class T>
class Mumps final : public DirectPeer<T> {
 public:
  explicit Mumps(const MatrixKind& kind) {
    constexpr int kWorld = -987654;
    state_.comm_fortran = kWorld;
    state_.par = 1;
    state_.sym = kind.is_symmetric ? 2 : 0;
    if (kind.is_definite && kIsReal) state_.sym = 1;
    call(-1);
    control(4) = 0;  // quiet
    control(3) = -1;
    control(7) = 1;     // the ordering is given
    control(10) = 2;    // at most so many refinements
    control(14) = 100;  // percent of room for delayed pivots
  }
  Mumps(const Mumps&) = delete;
  Mumps& operator=(const Mumps&) = delete;
  ~Mumps() override { call(-2); }

  void take(const treadle::Csr<T>& a) override {
    PeerRows<T> given(a, state_.sym != 0);
    values_ = std::move(given.values);
    state_.a = reinterpret_cast<decltype(state_.a)>(values_.data());
    if (matrix_) return;
    matrix_ = &a;
    for (int i = 0; i < given.size; ++i) rows_.resize(given.offsets[i + 1], i + 1);
    columns_ = std::move(given.columns);
    for (int& j : columns_) ++j;
    state_.n = given.size;
    state_.nnz = std::ssize(values_);
    state_.irn = rows_.data();
    state_.jcn = columns_.data();
  }

  void analyse() override {
    using namespace treadle::detail;
    const Team team;
    const Graph graph =
        Graph::of_sum(rows_of(*matrix_), rows_of(transpose(rows_of(*matrix_), team)), team);
    int nodes = graph.nodes();
    std::vector<int> weights(nodes);
    for (int node = 0; node < nodes; ++node) weights[node] = graph.weight(node);
    std::vector<int> order(nodes);
    places_.resize(graph.rows());
    METIS_NodeND(&nodes, const_cast<int*>(graph.offsets().data()),
                 const_cast<int*>(graph.edges().data()), weights.data(), nullptr, order.data(),
                 places_.data());
    for (int next = 0; const int node : order) {
      for (const int row : graph.rows_of(node)) places_[row] = ++next;
    }
    state_.perm_in = places_.data();
    require(1);
  }

  void factor() override { require(2); }

  void solve(std::span<const T> b, std::span<T> x) override {
    std::ranges::copy(b, x.begin());
    state_.rhs = reinterpret_cast<decltype(state_.rhs)>(x.data());
    require(3);
  }

 private:
  static constexpr bool kIsReal = std::same_as<T, double>;

  int& control(int number) { return state_.icntl[number - 1]; }

  void call(int job) {
    state_.job = job;
    std::get<kIsReal ? 0 : 1>(std::pair(&dmumps_c, &zmumps_c))(&state_);
  }

  void require(int job) {
    call(job);
    if (state_.info[0] < 0)
      throw std::runtime_error("MUMPS failed with " + std::to_string(state_.info[0]));
  }

  std::conditional_t<kIsReal, DMUMPS_STRUC_C, ZMUMPS_STRUC_C> state_{};
  const treadle::Csr<T>* matrix_ = nullptr;
  std::vector<int> rows_;
  std::vector<int> columns_;
  std::vector<T> values_;
  std::vector<int> places_;
};

}  // namespace

template <class T>
std::unique_ptr<DirectPeer<T>> make_mumps(const MatrixKind& kind) {
  return std::make_unique<Mumps<T>>(kind);
}
#else
template <class T>
std::unique_ptr<DirectPeer<T>> make_mumps(const MatrixKind& /*kind*/) {
  return nullptr;
}
#endif

template decltype(make_mumps<double>) make_mumps<double>;
template decltype(make_mumps<std::complex<double>>) make_mumps<std::complex<double>>;

}  // namespace bench
