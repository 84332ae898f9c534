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

bool is_symmetric(const treadle::Csr<double>& a) {
  if (a.rows() != a.cols()) return false;
  const auto transpose =
      treadle::Csr<double>::from_csc(a.cols(), a.rows(), a.offsets(), a.columns(), a.values());
  return std::ranges::equal(a.offsets(), transpose.offsets()) &&
         std::ranges::equal(a.columns(), transpose.columns()) &&
         std::ranges::equal(a.values(), transpose.values());
}

/// A matrix that MKL's inspector has optimised for many products: whole, or its upper triangle.
class Inspected {
 public:
  Inspected(const Problem& problem, sparse_matrix_type_t type)
      : kind_{type, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT} {
    const auto& a = problem.csr;
    if (type == SPARSE_MATRIX_TYPE_SYMMETRIC) {
      copy_upper_triangle(a);
      create(a, offsets_.data(), columns_.data(), values_.data());
    } else {
      create(a, problem.offsets.data(), a.columns().data(), a.values().data());
    }
    require(mkl_sparse_set_mv_hint(a_, SPARSE_OPERATION_NON_TRANSPOSE, kind_, kExpectedProducts));
    require(mkl_sparse_set_memory_hint(a_, SPARSE_MEMORY_AGGRESSIVE));
    require(mkl_sparse_optimize(a_));
  }
  Inspected(const Inspected&) = delete;
  Inspected& operator=(const Inspected&) = delete;
  ~Inspected() { mkl_sparse_destroy(a_); }

  void multiply(const double* x, double* y) const {
    require(mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, a_, kind_, x, 0, y));
  }

 private:
  void copy_upper_triangle(const treadle::Csr<double>& a) {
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
  void create(const treadle::Csr<double>& a, const int* offsets, const int* columns,
              const double* values) {
    require(mkl_sparse_d_create_csr(&a_, SPARSE_INDEX_BASE_ZERO, a.rows(), a.cols(),
                                    const_cast<int*>(offsets), const_cast<int*>(offsets + 1),
                                    const_cast<int*>(columns), const_cast<double*>(values)));
  }

  matrix_descr kind_;
  sparse_matrix_t a_ = nullptr;
  std::vector<int> offsets_{0};
  std::vector<int> columns_;
  std::vector<double> values_;
};

}  // namespace

std::vector<Contender> mkl_products(const Problem& problem, Operands<>& operands, int threads) {
  std::vector types{SPARSE_MATRIX_TYPE_GENERAL};
  if (is_symmetric(problem.csr)) types.push_back(SPARSE_MATRIX_TYPE_SYMMETRIC);

  std::vector<Contender> contenders;
  for (const int choice : problem.thread_choices(threads)) {
    for (const auto type : types) {
      mkl_set_num_threads(choice);
      const auto a = std::make_shared<Inspected>(problem, type);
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

}  // namespace bench
