/* Each counter and temporary is read after its loop, in a way that the syntax tree does not show. */
#include <assert.h>
#include <stdio.h>
#ifdef OTHER
#define REPORT() printf("%d\n", b)
#define LOG(x) printf("%g\n", x)
#else
#define REPORT()
#define LOG(x)
#endif
static void say(int *p) { printf("%d\n", *p); }

void f(int n, double *restrict y) {
    int i __attribute__((cleanup(say))) = 0;
    int a = 0, b = 0, c = 0, d = 0, e = 0;
    double last = 0, logged = 0;
    for (i = 0; i < n; i++) y[i] += 1;
    for (a = 0; a < n; a++) { last = y[a] + 1; y[a] = last; }
#ifdef _OPENMP
    printf("%d %g\n", a, last);
#endif
    for (b = 0; b < n; b++) { logged = y[b] + 1; y[b] = logged; }
    REPORT();
    LOG(logged);
    for (c = 0; c < n; c++) y[c] += 1;
#ifdef OTHER
    printf("%d\n", c);
#endif
    for (d = 0; d < n; d++) y[d] += 1;
#ifndef OTHER
    d = 0;
#endif
    printf("%d\n", d);
    for (e = 0; e < n; e++) y[e] += 1;
    assert(e == n);
}

static double y[200000];
int main(void) { f(200000, y); }
