/* Multiples of these sizes, or the sums of a tile's side and them, overflow their types. */
#include <limits.h>
#include <stdio.h>
static double a[3] = {1, 0, 3}, b[3] = {1, 0, 3};

void f(int from, int to, int n, long first, long end) {
    for (int t = from; t < to; t++) {
        for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
        for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
    }
    printf("%g\n", a[1]);
    for (long t = first; t < end; t++) {
        for (int i = 1; i < n - 1; i++) b[i] = a[i - 1] + a[i] + a[i + 1];
        for (int i = 1; i < n - 1; i++) a[i] = b[i - 1] + b[i] + b[i + 1];
    }
    printf("%g\n", a[1]);
}

int main(void) {
    volatile int most = INT_MAX;
    f(most - 3, most, 3, LONG_MAX - 3, LONG_MAX);
    a[1] = 0;
    f(-most, 3 - most, 3, -LONG_MAX, 3 - LONG_MAX);
}
