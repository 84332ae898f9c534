/* Calls of functions whose bodies are at hand, and of memcpy, memset and assert. */
#include <assert.h>
#include <math.h>
#include <string.h>

#define WIDTH 100
typedef struct { double x, y; } vec;
typedef struct { vec position, velocity; } body;
typedef struct { int rows, cols; float *data; } image;

static double gain[WIDTH];
extern int shift;

static float *row_of(const image *m, int i) { return m->data + i * m->cols; }
static float pixel(image m, int i, int j) {
  assert(0 <= j && j < m.cols);
  return m.data[i * m.cols + j];
}
static int clamp(int v, int low, int high) {
  if (v < low) return low;
  if (v > high) return high;
  return v;
}
static vec minus(vec a, vec b) { vec d = {a.x - b.x, a.y - b.y}; return d; }
static void push(vec *v, vec by) { v->x += by.x; v->y += by.y; }
static void split(int k, int *high, int *low) { *high = k / 4; *low = k % 4; }
static double amplified(const double *row) {
  double sum = 0;
  for (int j = 0; j < WIDTH; j++) sum += gain[j] * row[j] + shift;
  return sum;
}
static double sparse_dot(const int *index, const double *value, int count, const double *x) {
  double sum = 0;
  while (count-- > 0) sum += *value++ * x[*index++];
  return sum;
}
static int first_above(const double *a, int n, double limit) {
  for (int k = 0; k < n; k++)
    if (a[k] > limit) return k;
  return -1;
}
static void negate(int n, float *row) { for (int j = 0; j < n; j++) row[j] = -row[j]; }

void blur(const image *in, image *out) {
  for (int i = 0; i < in->rows; i++)
    for (int j = 0; j < in->cols; j++)
      row_of(out, i)[j] = pixel(*in, clamp(i - 1, 0, in->rows - 1), j) + pixel(*in, i, clamp(j + 1, 0, in->cols - 1));
}

void attract(int n, body *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) push(&b[i].velocity, minus(b[j].position, b[i].position));
}

void through_results(int n, const double *table, double *y) {
  int high, low;
  for (int i = 0; i < n; i++) {
    split(i, &high, &low);
    y[i] = table[low] * high;
  }
}

void with_globals(int n, const double *a, double *y) {
  for (int i = 0; i < n; i++) y[i] = amplified(a + i * WIDTH);
}

void by_rows(int n, const int *start, const int *index, const double *value, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = sparse_dot(index + start[i], &value[start[i]], start[i + 1] - start[i], x);
}

void search_rows(int n, int m, double a[n][m], int *found) {
  for (int i = 0; i < n; i++) found[i] = first_above(a[i], m, 1.2);
}

void negate_rows(image *m) {
  for (int i = 0; i < m->rows; i++) negate(m->cols, row_of(m, i));
}

void pad_rows(int n, int m, const double *in, double *out) {
  for (int i = 0; i < n; i++) {
    const size_t bytes = sizeof(double) * m;
    memset(&out[i * (m + 2)], 0, (m + 2) * sizeof *out);
    memcpy(out + i * (m + 2) + 1, in + i * m, bytes);
  }
}

void pick_rows(int n, int m, const int *chosen, const float *in, float *out) {
  for (int i = 0; i < n; i++) memmove(out + i * m, in + chosen[i] * m, m * sizeof(float));
}

void copy_bodies(int n, const body *from, body *to) {
  for (int i = 0; i < n; i++) memcpy(&to[i].position, &from[n - 1 - i].velocity, sizeof(vec));
}

void checked_roots(int n, double *y) {
  for (int i = 0; i < n; i++) {
    assert(y[i] >= 0 && "a length");
    y[i] = sqrt(y[i]);
  }
}
