#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstdlib>
#include <memory>
#include <new>

#include "peers/peers.hpp"

namespace bench {
namespace {

void multiply_rows(const Problem& problem, int begin, int end, const double* x, double* y) {
  const int* offsets = problem.offsets.data();
  const int* columns = problem.csr.columns().data();
  const double* values = problem.csr.values().data();
  for (int i = begin; i < end; ++i) {
    double sum = 0;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) sum += values[k] * x[columns[k]];
    y[i] = sum;
  }
}

/// Three arrays of ones that together overflow any cache, on huge pages where there are any.
class Streams {
 public:
  explicit Streams(int threads) : threads_(threads) {
    if (!memory_) throw std::bad_alloc();
#ifdef __linux__
    madvise(a_, kBytes, MADV_HUGEPAGE);
#endif
#pragma omp parallel for simd num_threads(threads_)
    for (std::int64_t i = 0; i < kLength; ++i) a_[i] = b_[i] = c_[i] = 1;
  }

  void read() const {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) num_threads(threads_)
    for (std::int64_t i = 0; i < kLength; ++i) sum += a_[i] + b_[i] + c_[i];
    if (sum != 3 * kLength) throw std::runtime_error("the memory streams are wrong");
  }

  void triad() const {
#pragma omp parallel for simd num_threads(threads_)
    for (std::int64_t i = 0; i < kLength; ++i) a_[i] = 2 * b_[i] - c_[i];
  }

  static constexpr std::int64_t kLength = 1 << 25;
  static constexpr std::size_t kBytes = 3 * kLength * sizeof(double);

 private:
  static constexpr std::size_t kHugePage = 1 << 21;
  int threads_;
  std::unique_ptr<void, void (*)(void*)> memory_{std::aligned_alloc(kHugePage, kBytes), std::free};
  double* a_ = static_cast<double*>(memory_.get());
  double* b_ = a_ + kLength;
  double* c_ = b_ + kLength;
};

}  // namespace

std::vector<Contender> plain_products(const Problem& problem, Operands<>& operands, int threads) {
  std::vector<Contender> contenders;
  for (const int parts : problem.thread_choices(threads)) {
    const auto multiply = [&problem, parts, bounds = problem.split_rows(parts)](auto x, auto y) {
      if (parts == 1) {
        multiply_rows(problem, bounds[0], bounds[1], x.data(), y.data());
        return;
      }
#pragma omp parallel for num_threads(parts)
      for (int part = 0; part < parts; ++part) {
        multiply_rows(problem, bounds[part], bounds[part + 1], x.data(), y.data());
      }
    };
    contenders.push_back(operands.contender("CSR", multiply));
  }
  return contenders;
}

std::vector<Contender> memory_streams(int threads) {
  const auto streams = std::make_shared<Streams>(threads);
  const auto contender = [&](void (Streams::*pass)() const) {
    return Contender{"memory", [streams, pass] {
                       const auto work = [&] { (*streams.*pass)(); };
                       return take_turn([&](auto calls) { return seconds_of(work, calls); }) /
                              Streams::kBytes;
                     }};
  };
  return {contender(&Streams::read), contender(&Streams::triad)};
}

}  // namespace bench
