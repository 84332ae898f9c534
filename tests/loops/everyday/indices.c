/* Subscripts and bounds that are read from memory. */
#include <stddef.h>

struct csr { int rows, *start, *column; double *value; };
struct edge { int from, to; double weight; };
struct level { int n; double *u, *f; };

void product(const struct csr *a, const double *x, double *y) {
  for (int i = 0; i < a->rows; i++) {
    double sum = 0;
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] = sum;
  }
}

void product_in_c89(size_t n, const size_t *start, const unsigned *column, const float *value,
                    const float *x, float *y) {
  size_t i, k, end;
  float sum;
  for (i = 0; i < n; ++i) {
    sum = 0, end = start[i + 1];
    for (k = start[i]; k < end; ++k) sum += value[k] * x[column[k]];
    y[i] += sum;
  }
}

void padded_product(int n, int width, const int *column, const double *value, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < width; j++) {
      int c = column[i * width + j] - 1;
      if (c >= 0) y[i] += value[i * width + j] * x[c];
    }
  }
}

void block_product(const struct csr *a, int m, const double *x, double *y) {
  for (int i = 0; i < a->rows; i++)
    for (int k = a->start[i]; k < a->start[i + 1]; k++)
      for (int j = 0; j < m; j++) y[i * m + j] += a->value[k] * x[a->column[k] * m + j];
}

void scale_rows(struct csr *a, const double *d) {
  for (int i = 0; i < a->rows; i++)
    for (int k = a->start[i]; k < a->start[i + 1]; k++) a->value[k] *= d[i] * d[a->column[k]];
}

void compress(int n, const int *start, const int *counts, int *out) {
  for (int i = 0; i < n; i++) {
    int at = start[i];
    for (int j = 0; j < counts[i]; j++)
      if (j % 3) out[at++] = i + j;
  }
}

void along_edges(int n, const struct edge *edges, const double *x, double *flux) {
  for (int e = 0; e < n; e++) {
    const struct edge own = edges[e];
    flux[e] = own.weight * (x[own.to] - x[own.from]);
  }
}

void by_dimensions(const int *dims, const double *x, double *y) {
  for (int i = 0; i < dims[0]; i++)
    for (int j = 0; j < dims[1]; j++) y[i * dims[1] + j] = x[j * dims[0] + i];
}

void on_a_level(struct level *levels, int l) {
  for (int i = 0; i < levels[l - 1].n; i++) levels[l - 1].f[i] = levels[l].u[2 * i] + levels[l].u[2 * i + 1];
}

void on_a_torus(int n, const double *u, double *v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      v[i * n + j] = u[(i + 1) % n * n + j] + u[i * n + (j + n - 1) % n];
}

void strided_window(int n, int stride, int width, const float *in, float *out) {
  for (int i = 0; i < n; i++) {
    float most = 0;
    for (int k = 0; k < width; k++) most += in[i * stride + k * k];
    out[i] = most;
  }
}

void interpolate(int n, const double *x, double scale, const double *table, double *y) {
  for (int i = 0; i < n; i++) {
    const int k = (int)(x[i] * scale);
    y[i] = table[k] + (table[k + 1] - table[k]) * (x[i] * scale - k);
  }
}

void degrees(long count, const struct edge *edges, int *degree) {
  for (long e = 0; e < count; e++) degree[edges[e].from]++, degree[edges[e].to] += 2;
}

void count_columns(const struct csr *a, int *counts) {
  for (int i = 0; i < a->rows; i++)
    for (int k = a->start[i]; k < a->start[i + 1]; k++) counts[a->column[k] + 1]++;
}

long bins[40];
int histogram(int n, const float *x, float low, int count) {
  int outside = 0;
  for (int i = 0; i < n; i++) {
    int bin = (int)((x[i] - low + 1) * 4);
    if (bin >= 0 && bin < count) bins[bin] += 1; else outside++;
  }
  return outside;
}

void joint_histogram(int n, const unsigned char *a, const unsigned char *b, unsigned (*counts)[256]) {
  for (int i = 0; i < n; i++) counts[a[i]][b[i]]++;
}
