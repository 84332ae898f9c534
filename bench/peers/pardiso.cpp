#include "peers/direct.hpp"

#ifdef BENCH_WITH_MKL
#include <mkl_pardiso.h>
#include <mkl_service.h>
#endif

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

namespace bench {
#ifdef BENCH_WITH_MKL
namespace {

template <class T>
class Pardiso final : public DirectPeer<T> {
 public:
  Pardiso(const MatrixKind& kind, int threads) : is_symmetric_(kind.is_symmetric) {
    constexpr bool kIsReal = std::same_as<T, double>;
    type_ = kIsReal ? 11 : 13;
    if (kind.is_symmetric) type_ = kIsReal ? -2 : 6;
    if (kind.is_definite && kIsReal) type_ = 2;
    mkl_set_num_threads(threads);
    pardisoinit(static_cast<void*>(handle_.data()), &type_, settings_.data());
    settings_[1] = 3;                                             // threaded nested dissection
    settings_[7] = 2;                                             // at most so many refinements
    settings_[34] = 1;                                            // indices from 0
    if (kind.is_saddle_point) settings_[10] = settings_[12] = 1;  // scaling and matching
  }
  Pardiso(const Pardiso&) = delete;
  Pardiso& operator=(const Pardiso&) = delete;
  ~Pardiso() override {
    if (a_) call(-1);
    mkl_free_buffers();
  }

  void take(const treadle::Csr<T>& a) override { a_.emplace(a, is_symmetric_); }
  void analyse() override { require(call(11)); }
  void factor() override { require(call(22)); }
  void solve(std::span<const T> b, std::span<T> x) override {
    require(call(33, b.data(), x.data()));
  }

 private:
  static void require(int error) {
    if (error != 0) throw std::runtime_error("PARDISO failed with " + std::to_string(error));
  }

  int call(int phase, const T* b = nullptr, T* x = nullptr) {
    const int one = 1;
    const int quiet = 0;
    int error = -1;
    if (!a_) return error;
    pardiso(static_cast<void*>(handle_.data()), &one, &one, &type_, &phase, &a_->size,
            a_->values.data(), a_->offsets.data(), a_->columns.data(), nullptr, &one,
            settings_.data(), &quiet, const_cast<T*>(b), x, &error);
    return error;
  }

  bool is_symmetric_;
  int type_;
  std::array<void*, 64> handle_{};
  std::array<int, 64> settings_{};
  std::optional<PeerRows<T>> a_;
};

}  // namespace

template <class T>
std::unique_ptr<DirectPeer<T>> make_pardiso(const MatrixKind& kind, int threads) {
  return std::make_unique<Pardiso<T>>(kind, threads);
}
#else
template <class T>
std::unique_ptr<DirectPeer<T>> make_pardiso(const MatrixKind& /*kind*/, int /*threads*/) {
  return nullptr;
}
#endif

template decltype(make_pardiso<double>) make_pardiso<double>;
template decltype(make_pardiso<std::complex<double>>) make_pardiso<std::complex<double>>;

}  // namespace bench
