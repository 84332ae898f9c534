/* Each nest rests on a macro or a declaration that -DOTHER changes. */
#include <stdio.h>
#ifdef OTHER
#define PREVIOUS(i) ((i) - 1)
#define LENGTH n / 2
#define COUNT() calls++
#define NUMBER double
#define K 24
#define SIZE 1 << 16
typedef unsigned char small;
#else
#define PREVIOUS(i) (i)
#define LENGTH n
#define COUNT()
#define NUMBER long
#define K 16
#define SIZE 65536
typedef int small;
#endif
enum { N = 200000 };
static int calls, a[N], b[N], c[N], d[N], rows[9000][K];
static NUMBER x[N];

static int traced(int v) {
#ifdef OTHER
    return v + calls++;
#endif
    return v;
}

void f(int n) {
    for (int i = 1; i < n; i++) a[i] = a[PREVIOUS(i)] + 1;
    printf("%d\n", a[n - 1]);
    for (int i = 0; i < LENGTH; i++) b[i] = 1;
    printf("%d\n", b[n - 1]);
    for (int i = 0; i < n; i++) { COUNT(); c[i] = i; }
    printf("%d\n", calls);
    for (int i = 0; i < n; i++) d[i] = traced(1);
    printf("%d\n", d[n - 1]);
    NUMBER sum = 1e17;
    for (int i = 0; i < n; i++) sum += x[i] + 1;
    printf("%.0f\n", (double)sum);
    for (int i = 0; i < n / (int)sizeof(small); i++) b[i] = 7;
    printf("%d\n", b[n - 1]);
    for (int i = 0; i < 9000; i++) {
        int w[K];
        for (int k = 0; k < K; k++) w[k] = i + k;
        for (int k = 0; k < K; k++) rows[i][k] = w[K - 1 - k] + w[k / 2];
    }
    printf("%d\n", rows[8999][0]);
    for (int i = 0; i < SIZE; i++) c[i] = -1;
    printf("%d %d\n", c[65535], c[65536]);
}

int main(void) { f(N); }
