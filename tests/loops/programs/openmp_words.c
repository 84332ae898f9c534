/* The pragmas of the new code must not expand these. */
#include <omp.h>
#include <stdio.h>
#define max 255
#define min 50000
#define parallel 1
#define schedule(x) x

int f(int n, const int *restrict y) {
    int most = 0, least = max;
    for (int i = 0; i < n; i++) if (y[i] > most) most = y[i];
    omp_set_num_threads(2);
    for (int i = 0; i < min; i++) if (y[i] < least) least = y[i];
    return (most > max ? max : most) + least * parallel;
}

static int y[200000] = {[7] = -5, [199999] = 300};
int main(void) { printf("%d\n", f(200000, y)); }
