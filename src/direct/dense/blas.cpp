#include "direct/dense/blas.hpp"

#include <mutex>

#include "core/os/memory.hpp"
#include "core/scalar.hpp"

// Fortran passes everything by address, and the lengths of strings last.
using Gemm = void(const char*, const char*, const int* m, const int* n, const int* k,
                  const void* alpha, const void* a, const int* lda, const void* b, const int* ldb,
                  const void* beta, void* c, const int* ldc, std::size_t, std::size_t);
using Herk = void(const char*, const char*, const int* n, const int* k, const void* alpha,
                  const void* a, const int* lda, const void* beta, void* c, const int* ldc,
                  std::size_t, std::size_t);

// Under other names than in SuperLU's headers, which give them other types.
extern "C" {
Gemm gemm_s asm("sgemm_"), gemm_d asm("dgemm_"), gemm_c asm("cgemm_"), gemm_z asm("zgemm_");
Herk herk_s asm("ssyrk_"), herk_d asm("dsyrk_"), herk_c asm("cherk_"), herk_z asm("zherk_");

// Null unless the BLAS is OpenBLAS.
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
}

namespace treadle::detail {
namespace {

constexpr int kBuiltForPosixThreads = 1;

template <Scalar T, class Routine>
Routine* routine_for(Routine* s, Routine* d, Routine* c, Routine* z) {
  if constexpr (kIsComplex<T>) return kIsSingle<T> ? c : z;
  return kIsSingle<T> ? s : d;
}

struct {
  std::mutex mutex;
  int holders = 0;
  int threads_before = 1;
} hold;

}  // namespace

SerialBlas::SerialBlas() {
  const std::scoped_lock lock(hold.mutex);
  if (hold.holders++ > 0 || openblas_get_num_threads == nullptr) return;
  hold.threads_before = openblas_get_num_threads();
  if (hold.threads_before > 1) openblas_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::scoped_lock lock(hold.mutex);
  if (--hold.holders == 0 && hold.threads_before > 1) openblas_set_num_threads(hold.threads_before);
}

bool blas_is_reentrant() {
  return openblas_get_parallel != nullptr && openblas_get_parallel() == kBuiltForPosixThreads &&
         !address_space_is_limited();
}

template <Scalar T>
void blas_gemm(const GemmOperands<T>& product, const Block<T>& c) {
  // Where a routine wants real factors, it reads the real parts of these.
  const T minus_one = -1;
  const T one = 1;
  const auto [a, b] = std::pair(product.a, product.b);
  const auto lda = static_cast<int>(a.stride);
  const auto ldb = static_cast<int>(b.stride);
  const auto ldc = static_cast<int>(c.stride);
  if (product.uplo == Uplo::lower) {
    routine_for<T>(herk_s, herk_d, herk_c, herk_z)("L", "N", &c.cols, &a.cols, &minus_one, a.data,
                                                   &lda, &one, c.data, &ldc, 1, 1);
  } else {
    routine_for<T>(gemm_s, gemm_d, gemm_c, gemm_z)("N", "C", &c.rows, &c.cols, &a.cols, &minus_one,
                                                   a.data, &lda, b.data, &ldb, &one, c.data, &ldc,
                                                   1, 1);
  }
}

TREADLE_INSTANTIATE_FUNCTION(blas_gemm);

}  // namespace treadle::detail
