// The functions of treadle.h. No exception leaves them.
#include <treadle/treadle.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <vector>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/monoid.hpp>
#include <treadle/solve/solver.hpp>
#include <treadle/sparse/matrix.hpp>

#include "core/named.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/foreign.hpp"

using namespace treadle;
using namespace treadle::detail;

struct treadle_matrix {
  OfAnyScalar<Matrix> held;
  int threads;
};

struct treadle_solver {
  OfAnyScalar<Solver> held;
  int threads;
  std::int64_t rows;
  std::int64_t cols;
};

namespace {

template <class T>
std::span<const T> elements(const void* array, std::int64_t count) {
  return {static_cast<const T*>(array), static_cast<std::size_t>(count)};
}

void check_range(const char* member, std::int64_t value, std::int64_t most) {
  if (value >= 0 && value <= most) return;
  throw Error(fmt::format("{} must be from 0 to {}, but is {}", member, most, value));
}

void check_members(const treadle_sparse& a) {
  constexpr std::int64_t kMostEntries = std::int64_t{1} << 56;
  check_range("rows", a.rows, kMaxDimension);
  check_range("cols", a.cols, kMaxDimension);
  check_range("entries", a.entries, kMostEntries);
  check_range("layout", a.layout, TREADLE_COO);
  check_range("scalar", a.scalar, TREADLE_COMPLEX_FLOAT);
  check_range("first_index", a.first_index, 1);
  if (a.index_bytes != 4 && a.index_bytes != 8) {
    throw Error(fmt::format("index_bytes must be 4 or 8, but is {}", a.index_bytes));
  }
}

std::int64_t major_length(const treadle_sparse& a) {
  if (a.layout == TREADLE_COO) return a.entries;
  return 1 + (a.layout == TREADLE_CSR ? a.rows : a.cols);
}

/// `spare` holds them if they do not count from 0.
Indices indices_of(const treadle_sparse& a, const void* array, std::int64_t count,
                   Buffer<std::int64_t>& spare) {
  const Indices given = a.index_bytes == 4 ? Indices(elements<std::int32_t>(array, count))
                                           : Indices(elements<std::int64_t>(array, count));
  if (a.first_index == 0) return given;
  spare = Buffer<std::int64_t>(count);
  const auto one_less = [](std::int64_t index) { return Difference{}(index, std::int64_t{1}); };
  std::visit([&](auto all) { std::ranges::transform(all, spare.begin(), one_less); },
             span_of(given));
  return spare;
}

OfAnyScalar<ValueSpan> values_of(const treadle_sparse& a) {
  switch (a.scalar) {
    case TREADLE_DOUBLE:
      return elements<double>(a.values, a.entries);
    case TREADLE_FLOAT:
      return elements<float>(a.values, a.entries);
    case TREADLE_COMPLEX_DOUBLE:
      return elements<std::complex<double>>(a.values, a.entries);
    default:
      return elements<std::complex<float>>(a.values, a.entries);
  }
}

static_assert(ForeignLayout{TREADLE_CSC} == ForeignLayout::columns &&
              ForeignLayout{TREADLE_COO} == ForeignLayout::triplets);

/// Throws an Error if `pointer` is null though it should lead to `count` elements.
void check_present(const char* name, const void* pointer, std::int64_t count = 1) {
  if (!pointer && count > 0) throw Error(fmt::format("{} is null", name));
}

/// What a treadle_sparse describes, counted from 0.
class DescribedMatrix {
 public:
  explicit DescribedMatrix(const treadle_sparse* a) {
    check_present("a", a);
    check_members(*a);
    check_present("major", a->major, major_length(*a));
    check_present("minor", a->minor, a->entries);
    check_present("values", a->values, a->entries);
    matrix_ = {.layout = static_cast<ForeignLayout>(a->layout),
               .rows = a->rows,
               .cols = a->cols,
               .major = indices_of(*a, a->major, major_length(*a), shifted_major_),
               .minor = indices_of(*a, a->minor, a->entries, shifted_minor_),
               .values = values_of(*a)};
  }

  DescribedMatrix(const DescribedMatrix&) = delete;
  DescribedMatrix& operator=(const DescribedMatrix&) = delete;

  const ForeignMatrix* operator->() const { return &matrix_; }

 private:
  Buffer<std::int64_t> shifted_major_;
  Buffer<std::int64_t> shifted_minor_;
  ForeignMatrix matrix_;
};

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message;

int conclude(int status, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "%s", message);
  return status;
}

template <class Work>
int status_of(const Work& work) try {
  last_message.front() = '\0';
  return work();
} catch (const std::bad_alloc&) {
  return conclude(TREADLE_OUT_OF_MEMORY, "there is not enough memory");
} catch (const std::exception& error) {
  return conclude(TREADLE_BAD_INPUT, error.what());
}

template <class T, class Void>
std::span<T> vector_at(const char* name, Void* values, std::int64_t length) {
  check_present(name, values, length);
  return {static_cast<T*>(values), static_cast<std::size_t>(length)};
}

template <class Object>
int update(const char* name, Object* object, const treadle_sparse* a) {
  return status_of([&] {
    check_present(name, object);
    const DescribedMatrix described(a);
    if (described->values.index() != object->held.index()) {
      throw Error("an update cannot change the scalar type");
    }
    std::visit(
        [&]<template <class> class Of, Scalar T>(Of<T>& held) {
          described->lend<T>(object->threads, [&](const auto& csr) { held.update(csr); });
        },
        object->held);
    return TREADLE_DONE;
  });
}

const char* literal_name(auto enumerator) {
  return name(enumerator).data();  // NOLINT(*-stringview-data-usage): a literal ends in a zero
}

template <class T>
std::optional<T> unless_zero(T value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

SolverOptions translated(const treadle_solver_options& options) {
  const auto or_auto = [](const char* text) { return text ? text : "auto"; };
  return {
      .method = named("method", or_auto(options.method), methods()),
      .preconditioner = named("preconditioner", or_auto(options.preconditioner), preconditioners()),
      .rtol = options.atol == 0 ? unless_zero(options.rtol) : options.rtol,
      .atol = options.atol,
      .max_iterations = unless_zero(options.max_iterations),
      .max_memory = unless_zero(options.max_memory),
      .expected_solves = unless_zero(options.expected_solves).value_or(1),
      .threads = options.threads};
}

/// A guess from elsewhere is solved for in a copy, so that bad input leaves x as it was.
template <Scalar T>
Report solve_from(const Solver<T>& solver, std::span<const T> b, const T* x0, std::span<T> x) {
  if (!x0 || x0 == x.data()) return solver.solve(b, x, {.x_is_guess = x0 != nullptr});
  std::vector<T> guess(x0, x0 + x.size());
  Report report = solver.solve(b, guess, {.x_is_guess = true});
  std::ranges::copy(guess, x.begin());
  return report;
}

static_assert(Operation{TREADLE_TRANSPOSE} == Operation::transpose &&
              Operation{TREADLE_ADJOINT} == Operation::adjoint);

}  // namespace

const char* treadle_message() {
  return last_message.data();
}

int treadle_matrix_create(const treadle_sparse* a, int threads, treadle_matrix** matrix) {
  return status_of([&] {
    check_present("matrix", static_cast<const void*>(matrix));
    *matrix = nullptr;
    *matrix = new treadle_matrix{DescribedMatrix(a)->make<Matrix>(MatrixOptions{threads}), threads};
    return TREADLE_DONE;
  });
}

int treadle_matrix_multiply(const treadle_matrix* matrix, int operation, const void* x, void* y) {
  return status_of([&] {
    check_present("matrix", matrix);
    if (operation < TREADLE_PLAIN || operation > TREADLE_ADJOINT) {
      throw Error(fmt::format("{} is not an operation", operation));
    }
    const bool plain = operation == TREADLE_PLAIN;
    std::visit(
        [&]<Scalar T>(const Matrix<T>& a) {
          a.multiply(vector_at<const T>("x", x, plain ? a.cols() : a.rows()),
                     vector_at<T>("y", y, plain ? a.rows() : a.cols()),
                     {.operation = static_cast<Operation>(operation)});
        },
        matrix->held);
    return TREADLE_DONE;
  });
}

int treadle_matrix_update(treadle_matrix* matrix, const treadle_sparse* a) {
  return update("matrix", matrix, a);
}

void treadle_matrix_destroy(treadle_matrix* matrix) {
  delete matrix;
}

int treadle_solver_create(const treadle_sparse* a, const treadle_solver_options* options,
                          treadle_solver** solver) {
  return status_of([&] {
    check_present("solver", static_cast<const void*>(solver));
    *solver = nullptr;
    const SolverOptions chosen = translated(options ? *options : treadle_solver_options{});
    const DescribedMatrix described(a);
    *solver = new treadle_solver{described->make<Solver>(chosen), chosen.threads, a->rows, a->cols};
    return TREADLE_DONE;
  });
}

int treadle_solver_solve(const treadle_solver* solver, const void* b, const void* x0, void* x,
                         treadle_report* report) {
  return status_of([&]() -> int {
    check_present("solver", solver);
    const Report full = std::visit(
        [&]<Scalar T>(const Solver<T>& held) {
          return solve_from(held, vector_at<const T>("b", b, solver->rows),
                            static_cast<const T*>(x0), vector_at<T>("x", x, solver->cols));
        },
        solver->held);
    if (report) {
      *report = {full.iterations,
                 full.residual,
                 full.normal_residual.value_or(0),
                 literal_name(full.reason),
                 literal_name(full.method),
                 literal_name(full.preconditioner)};
    }
    return full.converged ? TREADLE_DONE : conclude(TREADLE_NOT_SOLVED, full.message.c_str());
  });
}

int treadle_solver_update(treadle_solver* solver, const treadle_sparse* a) {
  return update("solver", solver, a);
}

void treadle_solver_destroy(treadle_solver* solver) {
  delete solver;
}
