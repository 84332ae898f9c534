#include <complex>
#define MKL_Complex16 std::complex<double>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <algorithm>
#include <memory>

#include "peers/peers.hpp"

namespace bench {
namespace {

constexpr int kExpectedProducts = 1'000'000;

void require(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("MKL failed with status " + std::to_string(status));
  }
}

template <class T>
bool is_symmetric(const treadle::Csr<T>& a) {
  if (a.rows() != a.cols()) return false;
  const auto transpose =
      treadle::Csr<T>::from_csc(a.cols(), a.rows(), a.offsets(), a.columns(), a.values());
  return std::ranges::equal(a.offsets(), transpose.offsets()) &&
         std::ranges::equal(a.columns(), transpose.columns()) &&
         std::ranges::equal(a.values(), transpose.values());
}

/// A matrix that MKL's inspector has optimised for many products: whole, or its upper triangle.
template <class T>
class Inspected {
 public:
  Inspected(const treadle::Csr<T>& a, sparse_matrix_type_t type)
      : kind_{type, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT} {
    if (type == SPARSE_MATRIX_TYPE_SYMMETRIC) {
      copy_upper_triangle(a);
      create(a, columns_.data(), values_.data());
    } else {
      offsets_.assign(a.offsets().begin(), a.offsets().end());
      create(a, a.columns().data(), a.values().data());
    }
    require(mkl_sparse_set_mv_hint(a_, SPARSE_OPERATION_NON_TRANSPOSE, kind_, kExpectedProducts));
    require(mkl_sparse_set_memory_hint(a_, SPARSE_MEMORY_AGGRESSIVE));
    require(mkl_sparse_optimize(a_));
  }
  Inspected(const Inspected&) = delete;
  Inspected& operator=(const Inspected&) = delete;
  ~Inspected() { mkl_sparse_destroy(a_); }

  void multiply(const T* x, T* y) const {
    require(pick(mkl_sparse_d_mv, mkl_sparse_z_mv)(SPARSE_OPERATION_NON_TRANSPOSE, 1, a_, kind_, x,
                                                   0, y));
  }

 private:
  static auto pick(auto* for_real, auto* for_complex) {
    return std::get<std::same_as<T, double> ? 0 : 1>(std::pair(for_real, for_complex));
  }

  void copy_upper_triangle(const treadle::Csr<T>& a) {
    for (std::int64_t i = 0; i < a.rows(); ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
        if (a.columns()[k] < i) continue;
        columns_.push_back(a.columns()[k]);
        values_.push_back(a.values()[k]);
      }
      offsets_.push_back(static_cast<int>(values_.size()));
    }
  }

  // MKL only reads these arrays, though its signature does not say so.
  void create(const treadle::Csr<T>& a, const int* columns, const T* values) {
    require(pick(mkl_sparse_d_create_csr, mkl_sparse_z_create_csr)(
        &a_, SPARSE_INDEX_BASE_ZERO, a.rows(), a.cols(), offsets_.data(), offsets_.data() + 1,
        const_cast<int*>(columns), const_cast<T*>(values)));
  }

  matrix_descr kind_;
  sparse_matrix_t a_ = nullptr;
  std::vector<int> offsets_{0};
  std::vector<int> columns_;
  std::vector<T> values_;
};

template <class T>
std::vector<Contender> products(const treadle::Csr<T>& matrix, Operands<T>& operands,
                                const std::vector<int>& thread_choices) {
  std::vector types{SPARSE_MATRIX_TYPE_GENERAL};
  if (is_symmetric(matrix)) types.push_back(SPARSE_MATRIX_TYPE_SYMMETRIC);

  std::vector<Contender> contenders;
  for (const int choice : thread_choices) {
    for (const auto type : types) {
      mkl_set_num_threads(choice);
      const auto a = std::make_shared<Inspected<T>>(matrix, type);
      const Contender product =
          operands.contender("MKL", [a](auto x, auto y) { a->multiply(x.data(), y.data()); });
      contenders.push_back({product.name, [product, choice] {
                              mkl_set_num_threads(choice);
                              return product.turn();
                            }});
    }
  }
  return contenders;
}

}  // namespace

std::vector<Contender> mkl_products(const Problem& problem, Operands<>& operands, int threads) {
  return products(problem.csr, operands, problem.thread_choices(threads));
}

std::vector<Contender> mkl_products(const treadle::Csr<Complex>& a, Operands<Complex>& operands,
                                    int threads) {
  return products(a, operands, {1, threads});
}

}  // namespace bench
