/* Gravitating bodies: direct sums of forces, and leapfrog steps. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef BODIES
#define BODIES 4000
#endif
#define SOFTENING 1e-3

typedef struct {
    double x, y, z;
} Vec;

typedef struct {
    Vec position, velocity, acceleration;
    double mass;
} Body;

static Vec minus(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }

static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static void add_scaled(Vec *to, double factor, Vec v) {
    to->x += factor * v.x;
    to->y += factor * v.y;
    to->z += factor * v.z;
}

static double uniform(void) { return rand() / (double)RAND_MAX - 0.5; }

static void accelerate(Body *bodies, int n) {
    // by hand: parallel for schedule(static)
    for (int i = 0; i < n; i++) {
        Vec sum = {0, 0, 0};
        for (int j = 0; j < n; j++) {
            if (j == i) continue;
            Vec d = minus(bodies[j].position, bodies[i].position);
            double r2 = dot(d, d) + SOFTENING;
            add_scaled(&sum, bodies[j].mass / (r2 * sqrt(r2)), d);
        }
        bodies[i].acceleration = sum;
    }
}

static void kick(Body *bodies, int n, double dt) {
    for (int i = 0; i < n; i++) add_scaled(&bodies[i].velocity, dt, bodies[i].acceleration);
}

static void drift(Body *bodies, int n, double dt) {
    for (int i = 0; i < n; i++) add_scaled(&bodies[i].position, dt, bodies[i].velocity);
}

static double energy(const Body *bodies, int n) {
    double total = 0;
    // by hand: parallel for schedule(dynamic, 16) reduction(+ : total)
    for (int i = 0; i < n; i++) {
        const Body *b = &bodies[i];
        total += 0.5 * b->mass * dot(b->velocity, b->velocity);
        for (int j = i + 1; j < n; j++) {
            Vec d = minus(bodies[j].position, b->position);
            total -= b->mass * bodies[j].mass / sqrt(dot(d, d) + SOFTENING);
        }
    }
    return total;
}

int main(void) {
    const int n = BODIES;
    const double dt = 1e-3;
    Body *bodies = calloc(n, sizeof *bodies);
    for (int i = 0; i < n; i++) {
        bodies[i].position.x = uniform();
        bodies[i].position.y = uniform();
        bodies[i].position.z = uniform();
        bodies[i].mass = 1.0 / n;
    }
    accelerate(bodies, n);
    for (int step = 0; step <= 20; step++) {
        if (step % 10 == 0) printf("step %d: energy %.8f\n", step, energy(bodies, n));
        kick(bodies, n, dt / 2);
        drift(bodies, n, dt);
        accelerate(bodies, n);
        kick(bodies, n, dt / 2);
    }
    free(bodies);
    return 0;
}
