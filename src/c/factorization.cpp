#include <treadle/direct/factorization.hpp>

#include <algorithm>
#include <array>

#include "c/handle.hpp"
#include "core/named.hpp"

using namespace treadle;

struct treadle_factorization : c::Handle<Factorization> {
  using Handle::Handle;
};

namespace treadle::c {
namespace {

FactorizationOptions translated(const treadle_factorization_options& options) {
  return {.kind = detail::named("kind", or_auto(options.kind), factor_kinds()),
          .refine = options.unrefined == 0,
          .expected_solves = unless_zero(options.expected_solves).value_or(kManySolves),
          .max_memory = unless_zero(options.max_memory),
          .threads = options.threads};
}

}  // namespace
}  // namespace treadle::c

int treadle_factorization_create(const treadle_sparse* a,
                                 const treadle_factorization_options* options,
                                 treadle_factorization** factors) {
  return c::create("factors", factors, a, [=] { return c::translated(c::sized(options)); });
}

int treadle_factorization_solve(const treadle_factorization* factors, int operation,
                                int64_t vectors, const void* b, void* x) {
  return c::use("factors", factors, [&]<Scalar T>(const Factorization<T>& held) {
    c::check_range("vectors", vectors, INT32_MAX);
    const std::int64_t size = vectors * factors->rows;
    held.solve(c::vector_at<const T>("b", b, size), c::vector_at<T>("x", x, size),
               {c::operation_of(operation), vectors});
    return TREADLE_DONE;
  });
}

int treadle_factorization_inertia(const treadle_factorization* factors, int64_t counts[3]) {
  return c::use("factors", factors, [&](const auto& held) {
    c::check_present("counts", counts);
    const auto [positive, negative, zero] = held.inertia();
    std::ranges::copy(std::array{positive, negative, zero}, counts);
    return TREADLE_DONE;
  });
}

int treadle_factorization_log_determinant(const treadle_factorization* factors, void* sign,
                                          double* log_abs) {
  return c::use("factors", factors, [&]<Scalar T>(const Factorization<T>& held) {
    c::check_present("sign", sign);
    c::check_present("log_abs", log_abs);
    const LogDeterminant<T> found = held.log_determinant();
    *static_cast<T*>(sign) = found.sign;
    *log_abs = found.log_abs;
    return TREADLE_DONE;
  });
}

int treadle_factorization_inverse_diagonal(const treadle_factorization* factors, void* diagonal) {
  return c::use("factors", factors, [&]<Scalar T>(const Factorization<T>& held) {
    const std::span<T> values = c::vector_at<T>("diagonal", diagonal, factors->rows);
    std::ranges::copy(held.inverse_diagonal(), values.begin());
    return TREADLE_DONE;
  });
}

int treadle_factorization_update(treadle_factorization* factors, const treadle_sparse* a) {
  return c::update("factors", factors, a);
}

void treadle_factorization_destroy(treadle_factorization* factors) {
  delete factors;
}
