/* Jumps, inner loops of any kind, locals of any type, scratch space, and rows behind pointers. */
#include <stdlib.h>
#include <string.h>

typedef struct { double re, im; } number;
typedef struct { int rows, cols; double **at; } matrix;
struct cell { int kind; union { float level; int count; }; double flow[4]; };

void escape_times(int n, int most, const number *c, int *times) {
  for (int i = 0; i < n; i++) {
    number z = {0};
    int k;
    for (k = 0; k < most; k++) {
      z = (number){.re = z.re * z.re - z.im * z.im + c[i].re, .im = 2 * z.re * z.im + c[i].im};
      if (z.re * z.re + z.im * z.im > 4) break;
    }
    times[i] = k;
  }
}

long collatz(int n) {
  long total = 0;
  for (int i = 1; i < n; i++) {
    if (i % 3 == 0) continue;
    unsigned long x = i;
    do {
      x = x & 1 ? 3 * x + 1 : x / 2;
      total++;
    } while (x > 1);
  }
  return total;
}

void by_kind(int n, struct cell *cells) {
  for (int i = 1; i < n; i++) {
    switch (cells[i].kind % 3) {
      case 0: continue;
      case 1: cells[i].level = 1;  /* falls through */
      default: cells[i].flow[cells[i - 1].kind % 4] += 2; break;
    }
    cells[i].flow[0] *= 2;
  }
}

void sort_rows(int n, int m, int a[n][m]) {
  for (int i = 0; i < n; i++) {
    for (int j = 1; j < m; j++) {
      int key = a[i][j], k = j;
      for (; k > 0 && a[i][k - 1] > key; k--) a[i][k] = a[i][k - 1];
      a[i][k] = key;
    }
  }
}

void with_a_list(int n, int m, const double *u, double *v) {
  for (int i = 1; i < n; i++) {
    const double weights[] = {0.25, 0.75};
    double row[m + 1];
    for (int j = 0; j < m; j++) row[j] = weights[0] * u[(i - 1) * m + j] + weights[1] * u[i * m + j];
    for (int j = 0; j < m; j++) v[i * m + j] = row[m - 1 - j];
  }
}

void outer_structure(int n, const number *x, double *y) {
  number d;
  for (int i = 1; i < n; i++) {
    d.re = x[i].re - x[i - 1].re;
    d.im = x[i].im - x[i - 1].im;
    y[i] = d.re * d.im;
  }
}

static double kept[8];
void scratch_that_is_kept(int n, double (*a)[8]) {
  for (int i = n - 1; i >= 0; i -= 2) {
    memset(kept, 0, sizeof kept);
    for (int k = 0; k < 4; k++) kept[2 * k] = a[i][k];
    for (int k = 0; k < 8; k++) a[i][k] += kept[7 - k];
  }
}

static void eliminate(int m, double *d, double *c) {
  c[0] = 0.25;
  for (int j = 1; j < m; j++) c[j] = 1 / (4 - c[j - 1]), d[j] = (d[j] - d[j - 1]) * c[j];
  for (int j = m - 2; j >= 0; j--) d[j] -= c[j] * d[j + 1];
}

void scratch_from_the_caller(int steps, int n, int m, double *d, double *work) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) eliminate(m, d + i * m, work);
}

void scratch_from_the_heap(int n, int m, const int *skip, float *a) {
  float *row = malloc(m * sizeof *row);
  if (!row) return;
  for (int i = 0; i < n; i++) {
    if (skip[i] % 2) continue;
    for (int j = 0; j < m; j++) row[j] = a[i * m + j];
    for (int j = 0; j < m; j++) a[i * m + j] = row[m - 1 - j];
  }
  free(row);
}

void relax(int steps, int n, double **u, double **v) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
    for (int i = 1; i < n - 1; i++) memcpy(u[i], v[i], n * sizeof **u);
  }
}

void lower_triangle(matrix *l, const double *x) {
  for (int i = 0; i < l->rows; i++) {
    double *row = l->at[i];
    for (int j = 0; j <= i; j++) row[j] = x[i] * x[j];
  }
}

void life(int n, char **old, char **next) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      if (old[i][j] % 2) next[i][j] = old[i - 1][j]; else next[i][j] = 0;
}

void masked(int n, const int *mask, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (mask[i * n + j] % 2) a[i][j] = j;
}

void in_three_dimensions(int n, int m, float ***u, float ***v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 1; k < n; k++) v[i][j][k] = u[i][j][k] - u[i][j][k - 1];
}

void ragged_product(int n, const int *lengths, int **columns, double **values, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    const double *value = values[i];
    y[i] = 0;
    for (int j = 0; j < lengths[i]; j++) y[i] += value[j] * x[columns[i][j]];
  }
}
