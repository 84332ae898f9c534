/* Sparse products and solves for C, and for whatever calls C. Link treadle::c, or -ltreadle_c.
 *
 * Zero is the default of every option. A struct that starts with its `size` may gain members at its
 * end, and a program that was compiled before then keeps working; the others keep their layout for
 * ever. Objects own their data. Any number of threads may use one at once, except to update or
 * destroy it.
 */
#ifndef TREADLE_H
#define TREADLE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return. */
enum {
  TREADLE_DONE = 0,
  TREADLE_NOT_SOLVED = 1, /* x holds the best that was found */
  TREADLE_BAD_INPUT = 2,
  TREADLE_OUT_OF_MEMORY = 3,
  TREADLE_SINGULAR = 4 /* only from a factorisation */
};

/* The type of a matrix's values, and of every vector that is used with it. */
enum {
  TREADLE_DOUBLE = 0,
  TREADLE_FLOAT = 1,
  TREADLE_COMPLEX_DOUBLE = 2,
  TREADLE_COMPLEX_FLOAT = 3
};

enum {
  TREADLE_CSR = 0, /* `major` has rows + 1 offsets, and `minor` the column of each entry */
  TREADLE_CSC = 1, /* `major` has cols + 1 offsets, and `minor` the row of each entry */
  TREADLE_COO = 2  /* `major` has the row of each entry, and `minor` its column */
};

enum { TREADLE_PLAIN = 0, TREADLE_TRANSPOSE = 1, TREADLE_ADJOINT = 2 };

/* The caller's arrays, which are checked, and not referred to after the call. Entries may come in
 * any order, and those at one position are summed. */
typedef struct treadle_sparse {
  int64_t rows;
  int64_t cols;
  int64_t entries;
  const void* major;
  const void* minor;
  const void* values;
  int32_t layout;      /* TREADLE_CSR, TREADLE_CSC or TREADLE_COO */
  int32_t scalar;      /* TREADLE_DOUBLE and so on */
  int32_t index_bytes; /* of an element of `major` and of `minor`: 4 or 8 */
  int32_t first_index; /* what both count from: 0, or 1 as in Fortran and Julia */
} treadle_sparse;

typedef struct treadle_solver_options {
  const char* method;         /* "cg", "gmres" and so on, as on the command line; null chooses */
  const char* preconditioner; /* likewise: "jacobi", "amg"... */
  double rtol;                /* if it and atol are 0, the solve goes on until x is accurate */
  double atol;
  int64_t max_iterations;  /* 0: 10 a row, and at least 100,000 */
  int64_t max_memory;      /* the bytes that a step may take; 0: what is free */
  int32_t expected_solves; /* about how many right-hand sides will come; 0: one */
  int32_t threads;         /* 0: as many as this process may use */
} treadle_solver_options;

/* For one call of treadle_solver_solve_with. */
typedef struct treadle_solve_options {
  int64_t size;      /* sizeof(treadle_solve_options) */
  int64_t operation; /* TREADLE_PLAIN, TREADLE_TRANSPOSE or TREADLE_ADJOINT */
  double rtol;       /* these replace the solver's own, unless they are 0 */
  double atol;
} treadle_solve_options;

typedef struct treadle_factorization_options {
  int64_t size;            /* sizeof(treadle_factorization_options) */
  const char* kind;        /* "cholesky", "ldlt" or "lu"; null takes the first that suits */
  int64_t max_memory;      /* the bytes that the factors may take; 0: what is free */
  int64_t expected_solves; /* about how many right-hand sides will come; 0: many */
  int32_t unrefined;       /* 1: a solution is as good as the factors are, and comes sooner */
  int32_t threads;         /* 0: as many as this process may use */
} treadle_factorization_options;

typedef struct treadle_report {
  int64_t iterations;
  double residual;        /* |b - A x| / |b|, recomputed from the returned x */
  double normal_residual; /* |A' (b - A x)| / |A' b| if A is not square, and otherwise 0 */
  /* As the command line spells them. The text lives as long as the program. */
  const char* reason;
  const char* method;
  const char* preconditioner;
} treadle_report;

typedef struct treadle_matrix treadle_matrix;
typedef struct treadle_solver treadle_solver;
typedef struct treadle_factorization treadle_factorization;

/* Why this thread's last call did not return TREADLE_DONE. The text lives until its next call. */
const char* treadle_message(void);

/* Analyses `a`, and picks a storage format. On failure *matrix is null. */
int treadle_matrix_create(const treadle_sparse* a, int threads, treadle_matrix** matrix);
/* y = op(A) x, for TREADLE_PLAIN, TREADLE_TRANSPOSE or TREADLE_ADJOINT. They must not overlap. */
int treadle_matrix_multiply(const treadle_matrix* matrix, int operation, const void* x, void* y);
/* Takes a matrix of the same size and scalar type. */
int treadle_matrix_update(treadle_matrix* matrix, const treadle_sparse* a);
/* Does nothing to null. */
void treadle_matrix_destroy(treadle_matrix* matrix);

/* Chooses a method, and sets it up. `options` may be null. On failure *solver is null. */
int treadle_solver_create(const treadle_sparse* a, const treadle_solver_options* options,
                          treadle_solver** solver);
/* Solves A x = b from the guess x0, which may be x, or null for zero. `report` may be null. */
int treadle_solver_solve(const treadle_solver* solver, const void* b, const void* x0, void* x,
                         treadle_report* report);
/* The same for op(A) x = b, or to another tolerance. `options` may be null. */
int treadle_solver_solve_with(const treadle_solver* solver, const treadle_solve_options* options,
                              const void* b, const void* x0, void* x, treadle_report* report);
/* Takes a matrix of the same size and scalar type, and keeps what it can of the set-up. */
int treadle_solver_update(treadle_solver* solver, const treadle_sparse* a);
/* Does nothing to null. */
void treadle_solver_destroy(treadle_solver* solver);

/* Factors a square matrix, with both triangles stored. A singular one is no error until it is
 * solved with. `options` may be null. On failure *factors is null. */
int treadle_factorization_create(const treadle_sparse* a,
                                 const treadle_factorization_options* options,
                                 treadle_factorization** factors);
/* Solves op(A) x = b for so many vectors, which lie one after another. x may be b. */
int treadle_factorization_solve(const treadle_factorization* factors, int operation,
                                int64_t vectors, const void* b, void* x);
/* How many eigenvalues of a Hermitian matrix are positive, negative and zero. */
int treadle_factorization_inertia(const treadle_factorization* factors, int64_t counts[3]);
/* The determinant is sign exp(log_abs), where the sign is one value of the matrix's type. */
int treadle_factorization_log_determinant(const treadle_factorization* factors, void* sign,
                                          double* log_abs);
/* The diagonal of the inverse of A. */
int treadle_factorization_inverse_diagonal(const treadle_factorization* factors, void* diagonal);
/* Factors a matrix of the same size and scalar type. The same pattern keeps its ordering. */
int treadle_factorization_update(treadle_factorization* factors, const treadle_sparse* a);
/* Does nothing to null. */
void treadle_factorization_destroy(treadle_factorization* factors);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
