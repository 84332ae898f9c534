/* Threads keep the rounding that they started with. */
#include <fenv.h>
#include <stdio.h>
#ifndef FIRST
#define FIRST 0
#endif

void f(int n, double *restrict y, const double *restrict x) {
    for (int i = 0; i < n; i++) y[i] = x[i] / 3;
}

static double x[200000], y[200000];
int main(void) {
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 200000; i++) x[i] = i % 2 ? 1 : -5;
    for (int k = 0; k < 8; k++) {
        fesetround(modes[(FIRST + k) % 4]);
        f(200000, y, x);
        printf("%d", y[0] == y[199998] && y[1] == y[199999]);
    }
}
