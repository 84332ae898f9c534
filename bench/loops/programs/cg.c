/* Conjugate gradients with a Jacobi preconditioner, on a 27-point operator in CSR form. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SIDE
#define SIDE 80
#endif

typedef struct {
    int rows;
    int *row_start;
    int *column;
    double *value;
} Csr;

static Csr assemble(int side) {
    Csr a;
    a.rows = side * side * side;
    a.row_start = malloc((a.rows + 1) * sizeof(int));
    a.column = malloc(27 * (size_t)a.rows * sizeof(int));
    a.value = malloc(27 * (size_t)a.rows * sizeof(double));
    int count = 0;
    for (int row = 0; row < a.rows; row++) {
        int x = row % side, y = row / side % side, z = row / (side * side);
        a.row_start[row] = count;
        for (int k = 0; k < 27; k++) {
            int i = x + k % 3 - 1, j = y + k / 3 % 3 - 1, l = z + k / 9 - 1;
            if (i < 0 || i >= side || j < 0 || j >= side || l < 0 || l >= side) continue;
            a.column[count] = (l * side + j) * side + i;
            a.value[count++] = k == 13 ? 26.0 + 0.001 * (row % 7) : -1.0;
        }
    }
    a.row_start[a.rows] = count;
    return a;
}

static void multiply(const Csr *a, const double *x, double *y) {
    // by hand: parallel for schedule(static)
    for (int i = 0; i < a->rows; i++) {
        double sum = 0;
        for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
            sum += a->value[k] * x[a->column[k]];
        y[i] = sum;
    }
}

static void invert_diagonal(const Csr *a, double *inverse) {
    // by hand: parallel for schedule(static)
    for (int i = 0; i < a->rows; i++) {
        for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++) {
            if (a->column[k] == i) {
                inverse[i] = 1 / a->value[k];
                break;
            }
        }
    }
}

static double dot(int n, const double *x, const double *y) {
    double sum = 0;
    // by hand: parallel for simd schedule(static) reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

static void axpy(int n, double alpha, const double *x, double *y) {
    // by hand: parallel for simd schedule(static)
    for (int i = 0; i < n; i++) y[i] += alpha * x[i];
}

static int solve(const Csr *a, const double *b, double *x) {
    int n = a->rows;
    double *r = malloc(n * sizeof(double)), *z = malloc(n * sizeof(double));
    double *p = calloc(n, sizeof(double)), *q = malloc(n * sizeof(double));
    double *inverse = malloc(n * sizeof(double));
    invert_diagonal(a, inverse);
    memcpy(r, b, n * sizeof(double));
    double goal = 1e-9 * sqrt(dot(n, b, b)), old_rho = 1;
    int iterations = 0;
    while (sqrt(dot(n, r, r)) > goal) {
        // by hand: parallel for simd schedule(static)
        for (int i = 0; i < n; i++) z[i] = inverse[i] * r[i];
        double rho = dot(n, r, z), beta = rho / old_rho;
        // by hand: parallel for simd schedule(static)
        for (int i = 0; i < n; i++) p[i] = z[i] + beta * p[i];
        multiply(a, p, q);
        double alpha = rho / dot(n, p, q);
        axpy(n, alpha, p, x);
        axpy(n, -alpha, q, r);
        old_rho = rho;
        iterations++;
    }
    free(r), free(z), free(p), free(q), free(inverse);
    return iterations;
}

int main(void) {
    Csr a = assemble(SIDE);
    double *b = malloc(a.rows * sizeof(double)), *x = calloc(a.rows, sizeof(double));
    // by hand: parallel for schedule(static)
    for (int i = 0; i < a.rows; i++) b[i] = 1 + sin(0.001 * i);
    int iterations = solve(&a, b, x);
    printf("%d iterations, |x| = %.6e\n", iterations, sqrt(dot(a.rows, x, x)));
    return 0;
}
