/* V-cycles with red-black Gauss-Seidel for Poisson's equation on a square. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef LEVELS
#define LEVELS 11
#endif

typedef struct {
    int n;
    double *data;
} Field;

typedef struct {
    double h;
    Field u, f, r;
} Level;

static Field new_field(int n) {
    Field field = {n, calloc((size_t)n * n, sizeof(double))};
    return field;
}

static inline double get(const Field *field, int i, int j) {
    return field->data[i * field->n + j];
}

static inline void set(Field *field, int i, int j, double value) {
    field->data[i * field->n + j] = value;
}

static inline double neighbours(const Field *u, int i, int j) {
    return get(u, i - 1, j) + get(u, i + 1, j) + get(u, i, j - 1) + get(u, i, j + 1);
}

static void clear(Field *field) {
    // by hand: parallel for schedule(static) if (field->n > 128)
    for (int i = 0; i < field->n; i++)
        memset(field->data + i * field->n, 0, field->n * sizeof(double));
}

static void smooth(Level *level, int sweeps) {
    int n = level->u.n;
    double h2 = level->h * level->h;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int colour = 0; colour < 2; colour++) {
            // by hand: parallel for schedule(static) if (n > 128)
            for (int i = 1; i < n - 1; i++)
                for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
                    set(&level->u, i, j,
                        0.25 * (neighbours(&level->u, i, j) + h2 * get(&level->f, i, j)));
        }
    }
}

static void find_residual(Level *level) {
    int n = level->u.n;
    double scale = 1 / (level->h * level->h);
    // by hand: parallel for schedule(static) if (n > 128)
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            double au = scale * (4 * get(&level->u, i, j) - neighbours(&level->u, i, j));
            set(&level->r, i, j, get(&level->f, i, j) - au);
        }
    }
}

static double weighted(const Field *fine, int i, int j) {
    static const double weight[3] = {0.25, 0.5, 0.25};
    double sum = 0;
    for (int di = -1; di <= 1; di++)
        for (int dj = -1; dj <= 1; dj++)
            sum += weight[di + 1] * weight[dj + 1] * get(fine, i + di, j + dj);
    return sum;
}

static void coarsen(const Field *fine, Field *coarse) {
    assert(fine->n == 2 * coarse->n - 1);
    // by hand: parallel for schedule(static) if (coarse->n > 64)
    for (int i = 1; i < coarse->n - 1; i++)
        for (int j = 1; j < coarse->n - 1; j++) set(coarse, i, j, weighted(fine, 2 * i, 2 * j));
}

static void add_interpolated(const Field *coarse, Field *fine) {
    // by hand: parallel for schedule(static) if (fine->n > 128)
    for (int i = 1; i < fine->n - 1; i++) {
        int up = i / 2, down = (i + 1) / 2;
        for (int j = 1; j < fine->n - 1; j++) {
            int left = j / 2, right = (j + 1) / 2;
            double sum = get(coarse, up, left) + get(coarse, up, right) +
                         get(coarse, down, left) + get(coarse, down, right);
            set(fine, i, j, get(fine, i, j) + 0.25 * sum);
        }
    }
}

static double norm(const Field *field) {
    double sum = 0;
    // by hand: parallel for schedule(static) reduction(+ : sum)
    for (int i = 0; i < field->n; i++)
        for (int j = 0; j < field->n; j++) sum += get(field, i, j) * get(field, i, j);
    return sqrt(sum) / field->n;
}

static void cycle(Level *levels, int l) {
    smooth(&levels[l], 2);
    if (l == 0) return;
    find_residual(&levels[l]);
    coarsen(&levels[l].r, &levels[l - 1].f);
    clear(&levels[l - 1].u);
    cycle(levels, l - 1);
    add_interpolated(&levels[l - 1].u, &levels[l].u);
    smooth(&levels[l], 2);
}

int main(void) {
    Level levels[LEVELS];
    for (int l = 0; l < LEVELS; l++) {
        int n = (2 << l) + 1;
        levels[l] = (Level){1.0 / (n - 1), new_field(n), new_field(n), new_field(n)};
    }
    Level *top = &levels[LEVELS - 1];
    // by hand: parallel for schedule(static)
    for (int i = 1; i < top->f.n - 1; i++)
        for (int j = 1; j < top->f.n - 1; j++)
            set(&top->f, i, j, exp(-20 * top->h * top->h * (i - j) * (i - j)));
    for (int k = 1; k <= 12; k++) {
        cycle(levels, LEVELS - 1);
        find_residual(top);
        double residual = norm(&top->r);
        if (k <= 4) printf("cycle %d: residual %.4e\n", k, residual);
    }
    printf("|u| = %.6e\n", norm(&top->u));
    return 0;
}
