/* With a float for REAL, the key rounds, and the later of two near ties wins. */
#include <math.h>
#include <stdio.h>
#ifndef REAL
#define REAL double
#endif
enum { N = 100000 };
static double d[N];

double f(int n) {
    REAL largest = 0;
    for (int i = 0; i < n; i++)
        if (fabs(d[i]) > fabs(largest)) largest = d[i];
    return largest;
}

int main(void) {
    d[1] = 1.00000002, d[N - 1] = -1.00000001;
    printf("%.0f\n", f(N));
}
