/* Each scan starts from a total of its own, and the first is longer than a stack. */
#include <limits.h>
#include <stdio.h>
enum { N = 3000000, M = 100003 };
static long s[N], x[N];
static int u[M], v[M], w[M];

void f(int n, int m) {
    for (int i = 1; i < n; i++) s[i] = s[i - 1] + x[i];
    printf("%ld %ld\n", s[1], s[n - 1]);
    long total = 7;
    for (int i = 0; i < m; i += 3) { s[i] = total; total += x[i]; }
    printf("%ld %ld\n", s[m - 1], total);
    int most = 50;
    for (int i = m - 1; i >= 0; i--) { if (u[i] > most) most = u[i]; v[i] = most; }
    printf("%d %d %d\n", v[m - 1], v[0], most);
    /* The running total fits an int, but that of the first block does not. */
    for (int i = 1; i < m; i++) w[i] += w[i - 1];
    printf("%d\n", w[m - 1]);
    unsigned product = 3;
    for (int i = 0; i < m; i++) { product *= 2 * u[i] + 1; v[i] = product % 1000; }
    printf("%d\n", v[m - 1]);
}

int main(void) {
    for (int i = 0; i < N; i++) x[i] = 1;
    u[9] = 60, s[0] = 1000;
    w[0] = -INT_MAX, w[1] = w[2] = INT_MAX;
    f(N, M);
}
