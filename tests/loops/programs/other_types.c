/* The new code must declare its own variables with the type that REAL has when it is compiled. */
#include <stdio.h>
#ifndef REAL
#define REAL float
#endif
enum { N = 200000, M = 64 };
static REAL y[N], z[N], a[M][M], b[M][M], c[M][M];
static float narrow[M][M];

void f(int n, int m) {
    REAL outer;
    enum { LO, HI } e;
    for (int i = 0; i < n; i++) { REAL t = (y[i] + 1) / 3; y[i] = t; }
    printf("%.17g\n", (double)y[0]);
    for (int i = 0; i < n; i++) {
        const REAL third = y[i], *p = y + i, ninth = third * *p;
        outer = ninth / 7;
        e = outer > 0 ? HI : LO;
        z[i] = outer + e;
    }
    printf("%.17g\n", (double)z[n - 1]);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < m; k++) c[i][j] += a[i][k] * b[k][j];
    printf("%.17g\n", (double)c[m - 1][1]);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++) {
            REAL s = 0;
            for (int k = 0; k < m; k++) s += a[i][k] * b[k][j];
            narrow[i][j] = s;
        }
}

int main(void) {
    for (int k = 0; k < M * M; k++) a[k / M][k % M] = b[k % M][k / M] = 1 / (REAL)(k % 97 + 3);
    f(N, M);
    double all = 0;
    for (int k = M * M - 1; k >= 0; k--) all += narrow[k / M][k % M];
    printf("%.17g\n", all);
}
