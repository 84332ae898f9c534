#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <treadle/direct/cholesky.hpp>
#include <treadle/direct/factorization.hpp>
#include <treadle/scan/detail/arrays.hpp>

#include "bindings.hpp"
#include "core/named.hpp"
#include "shared.hpp"

namespace treadle::python {

/// A Cholesky keeps no entries, which a pickle needs.
template <class T>
class CholeskyAndMatrix {  // NOLINT(misc-use-internal-linkage): GCC would warn in shared.hpp
 public:
  template <class Given>
  // NOLINTNEXTLINE(modernize-pass-by-value): it may be a view
  CholeskyAndMatrix(const Given& a, const CholeskyOptions& options)
      : matrix_(a), factor_(matrix_, options) {}

  template <class Given>
  void update(const Given& a) {
    Csr<T> next(a);
    factor_.factor(next);
    matrix_ = std::move(next);
  }

  const Cholesky<T>* operator->() const { return &factor_; }
  Csr<T> matrix() const { return matrix_; }

 private:
  Csr<T> matrix_;
  Cholesky<T> factor_;
};

namespace {

using AnyCholesky = Shared<CholeskyAndMatrix>;
using AnyFactorization = Shared<Factorization>;

void make_cholesky(AnyCholesky* self, const Sparse& a, std::string_view ordering,
                   std::optional<std::int64_t> max_memory, int threads) {
  using enum CholeskyOrdering;
  new (self) AnyCholesky(
      a, CholeskyOptions{
             detail::named("ordering", ordering, std::array{automatic, least_fill, amd, metis}),
             max_memory, threads, Call::reach_factoring});
}

/// `substitute(factor, b, x, vectors)` is one of its solves.
void define_solve(nb::class_<AnyCholesky>& type, const char* name, auto substitute) {
  type.def(name, [=](const AnyCholesky& self, const Input& b, const Output& x) {
    self.use([&]<Scalar T>(const CholeskyAndMatrix<T>& factor) {
      substitute(factor, elements<const T>(b), elements<T>(x), vectors_in(b));
    });
  });
}

void bind_cholesky(nb::module_& core) {
  nb::class_<AnyCholesky> type(core, "Cholesky");
  type.def("__init__", make_cholesky, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("log_determinant",
           [](const AnyCholesky& self) {
             return self.use([](const auto& factor) { return factor->log_determinant(); });
           })
      .def("matrix", &AnyCholesky::matrix)
      .def("update", &AnyCholesky::update);
  define_solve(type, "solve", [](const auto& factor, auto... rest) { factor->solve(rest...); });
  define_solve(type, "solve_lower",
               [](const auto& factor, auto... rest) { factor->solve_lower(rest...); });
  define_solve(type, "solve_upper",
               [](const auto& factor, auto... rest) { factor->solve_upper(rest...); });
}

void make_factorization(AnyFactorization* self, const Sparse& a, std::string_view kind, bool refine,
                        std::int64_t expected_solves, std::optional<std::int64_t> max_memory,
                        int threads) {
  new (self)
      AnyFactorization(a, FactorizationOptions{.kind = detail::named("kind", kind, factor_kinds()),
                                               .refine = refine,
                                               .expected_solves = expected_solves,
                                               .max_memory = max_memory,
                                               .on_factoring = Call::reach_factoring,
                                               .threads = threads});
}

void substitute(const AnyFactorization& self, const Input& b, const Output& x, int operation) {
  self.use([&]<Scalar T>(const Factorization<T>& factors) {
    Call::reach({.name = "solving"});
    factors.solve(elements<const T>(b), elements<T>(x),
                  {static_cast<Operation>(operation), vectors_in(b)});
  });
}

/// (kind, entries)
std::pair<std::string_view, std::int64_t> describe(const AnyFactorization& self) {
  return self.use(
      [](const auto& factors) { return std::pair(name(factors.kind()), factors.cost().entries); });
}

std::tuple<std::int64_t, std::int64_t, std::int64_t> inertia(const AnyFactorization& self) {
  const Inertia counts = self.use([](const auto& factors) { return factors.inertia(); });
  return {counts.positive, counts.negative, counts.zero};
}

std::pair<std::complex<double>, double> slogdet(const AnyFactorization& self) {
  return self.use([](const auto& factors) {
    const auto [sign, log_abs] = factors.log_determinant();
    return std::pair(std::complex<double>(sign), log_abs);
  });
}

void invert_diagonal(const AnyFactorization& self, const Output& diagonal) {
  self.use([&]<Scalar T>(const Factorization<T>& factors) {
    const std::vector<T> found = factors.inverse_diagonal();
    detail::check_length("the diagonal", diagonal.size(), found.size());
    std::ranges::copy(found, elements<T>(diagonal).begin());
  });
}

}  // namespace

void bind_factors(nb::module_& core) {
  bind_cholesky(core);
  nb::class_<AnyFactorization>(core, "Factorization")
      .def("__init__", make_factorization, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg())
      .def("solve", substitute)
      .def("describe", describe)
      .def("inertia", inertia)
      .def("slogdet", slogdet)
      .def("invert_diagonal", invert_diagonal)
      .def("matrix", &AnyFactorization::matrix)
      .def("update", &AnyFactorization::update);
}

}  // namespace treadle::python
