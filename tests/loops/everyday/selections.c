/* Flags, last values, and the best of many candidates. None needs --reassociate. */
#include <math.h>
#include <stdbool.h>

struct search { double best; int at; };

int is_sorted(int n, const double *x) {
  int sorted = 1;
  for (int i = 1; i < n; i++)
    if (x[i - 1] > x[i]) sorted = 0;
  return sorted;
}

void relax(int n, const double *old, double *next, bool *changed) {
  for (int i = 1; i < n - 1; i++) {
    next[i] = (old[i - 1] + old[i + 1]) / 2;
    if (fabs(next[i] - old[i]) > 1e-9) *changed = true;
  }
}

long last_even(long n, const int *x) {
  long last = -1;
  for (long i = 0; i < n; i++)
    if (x[i] % 2 == 0) last = i;
  return last;
}

int first_even(int n, const int *x) {
  int first = -1;
  for (int i = n - 1; i >= 0; i--)
    if (x[i] % 2 == 0) first = i;
  return first;
}

int nearest(int n, const float *x, const float *y, float px, float py) {
  float best = INFINITY;
  int at = -1;
  for (int i = 0; i < n; i++) {
    const float d = (x[i] - px) * (x[i] - px) + (y[i] - py) * (y[i] - py);
    if (d < best) { best = d; at = i; }
  }
  return at;
}

int pivot(int n, int k, const double (*a)[8]) {
  int p = 0;
  for (int i = 1; i < n; i++)
    if (fabs(a[i][k % 8]) > fabs(a[p][k % 8])) p = i;
  return p;
}

int peak(int n, int m, const int *a) {
  int top = 0, row = 0, column = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (top <= a[i * m + j] % 5) { row = i; column = j; top = a[i * m + j] % 5; }
  return top + row * m + column;
}

void longest_row(int n, const int *start, const double *value, struct search *s) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) sum += fabs(value[k]);
    if (sum > s->best) { s->best = sum; s->at = i; }
  }
}

int count_and_find(int n, const unsigned char *key, int *restrict counts) {
  int sum = 0, largest = 0, at = 0;
  for (int i = 0; i < n; i++) {
    counts[key[i]]++;
    sum += key[i];
    if (i % 3 != 0 && key[i] > largest) { largest = key[i]; at = i; }
  }
  return sum + at;
}

void jacobi(int steps, int n, double *u, double *v, double *errors) {
  for (int t = 0; t < steps; t++) {
    double error = 0;
    for (int i = 1; i < n - 1; i++) {
      v[i] = (u[i - 1] + u[i + 1]) / 2;
      if (fabs(v[i] - u[i]) > error) error = fabs(v[i] - u[i]);
    }
    for (int i = 1; i < n - 1; i++) u[i] = v[i];
    errors[t] = error;
  }
}

int loudest_block(int n, const float *x) {
  float most = 0;
  int block = 0;
  for (int i = 0; i < n; i++)
    if (fabs(x[i]) > most) { most = fabs(x[i]); block = i / 64; }
  return block;
}
