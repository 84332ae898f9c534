#include "peers/direct.hpp"

#ifdef BENCH_WITH_KLU
#include <klu.h>

#include <algorithm>
#include <stdexcept>

#include <treadle/sparse/operations.hpp>

namespace bench {
namespace {

class Klu final : public DirectPeer<double> {
 public:
  Klu() { klu_defaults(&common_); }
  Klu(const Klu&) = delete;
  Klu& operator=(const Klu&) = delete;
  ~Klu() override {
    klu_free_numeric(&numeric_, &common_);
    klu_free_symbolic(&symbolic_, &common_);
  }

  void take(const treadle::Csr<double>& a) override { a_ = {treadle::transpose(a), false}; }

  void analyse() override {
    symbolic_ = klu_analyze(a_.size, a_.offsets.data(), a_.columns.data(), &common_);
    check();
  }

  void factor() override {
    if (numeric_) {
      klu_refactor(a_.offsets.data(), a_.columns.data(), a_.values.data(), symbolic_, numeric_,
                   &common_);
    } else {
      numeric_ =
          klu_factor(a_.offsets.data(), a_.columns.data(), a_.values.data(), symbolic_, &common_);
    }
    check();
  }

  /// With a step of refinement, which KLU leaves to its caller.
  void solve(std::span<const double> b, std::span<double> x) override {
    std::ranges::fill(x, 0);
    for (int step = 0; step < 2; ++step) {
      std::vector<double> r(b.begin(), b.end());
      for (int j = 0; j < a_.size; ++j) {
        for (int k = a_.offsets[j]; k < a_.offsets[j + 1]; ++k)
          r[a_.columns[k]] -= a_.values[k] * x[j];
      }
      klu_solve(symbolic_, numeric_, a_.size, 1, r.data(), &common_);
      std::ranges::transform(x, r, x.begin(), std::plus());
    }
    check();
  }

 private:
  void check() const {
    if (common_.status != KLU_OK) throw std::runtime_error("KLU failed");
  }

  PeerRows<double> a_{{}, false};  // of the transpose
  klu_common common_{};
  klu_symbolic* symbolic_ = nullptr;
  klu_numeric* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<DirectPeer<double>> make_klu() {
  return std::make_unique<Klu>();
}

}  // namespace bench
#else

std::unique_ptr<bench::DirectPeer<double>> bench::make_klu() {
  return nullptr;
}

#endif
