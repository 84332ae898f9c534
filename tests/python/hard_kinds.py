"""Kinds of system that mislead a residual test. Each takes a generator and about how many rows."""

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from model_systems import (
    decades,
    diag,
    diffusion,
    flow,
    grid,
    integers,
    loaded,
    with_singular_values,
)
from reference import System

KINDS = {}


def kind(make):
    KINDS[make.__name__] = make
    return make


@kind
def poisson(rng, n):
    return loaded(rng, diffusion(grid(n, rng.integers(1, 4))))


@kind
def jumps(rng, n):
    edges = grid(n)
    closed = rng.random(edges.shape[0]) < 0.75
    return loaded(rng, diffusion(edges, np.where(closed, decades(rng, -12, -3), 1)))


@kind
def lognormal(rng, n):
    edges = grid(n, rng.integers(2, 4))
    return loaded(rng, diffusion(edges, rng.lognormal(0, rng.uniform(1, 5), edges.shape[0])))


@kind
def weak_link(rng, n):
    half = diffusion(grid(n // 2), ground=0)
    size = half.shape[0]
    link = sp.csr_array(([1.0, -1.0], ([0, 0], [size - 1, size])), shape=(1, 2 * size))
    a = sp.block_diag([diffusion(grid(n // 2)), half]) + decades(rng, -12, -4) * link.T @ link
    return System(a, np.r_[rng.random(size), np.zeros(size)]) if n % 2 else loaded(rng, a)


@kind
def layers(rng, n):
    edges = grid(n)
    depth = (edges.maximum(0) @ np.linspace(0, 7, edges.shape[1])).astype(int)
    return loaded(rng, diffusion(edges, decades(rng, -9, 0, 8)[depth]))


@kind
def weak_ground(rng, n):
    return loaded(rng, diffusion(grid(n), ground=decades(rng, -11, -4)))


@kind
def penalties(rng, n):
    a = diffusion(grid(n), ground=decades(rng, 8, 30))
    return System(a, a.diagonal() * (a.diagonal() > 10) + rng.normal(size=a.shape[0]))


@kind
def boundary_rows(rng, n):
    edges = grid(n)
    a = diffusion(edges, decades(rng, -15, 12) * decades(rng, -5, 0, edges.shape[0]), 0)
    held = rng.random(a.shape[0]) < 0.03
    held[0] = True
    return System(diag(1.0 * ~held) @ a + diag(1.0 * held), held * (1e5 + rng.random(held.size)))


@kind
def two_units(rng, n):
    fields = [loaded(rng, decades(rng, -12, 12) * diffusion(grid(n // 2))) for _ in range(2)]
    loads = [field.b * decades(rng, -12, 12) for field in fields]
    return System(sp.block_diag([field.a for field in fields]), np.concatenate(loads))


@kind
def many_parts(rng, n):
    blocks = [rng.normal(size=(3, 3)) * decades(rng, -9, 9) for _ in range(n // 3)]
    a = sp.block_diag([sp.coo_array(block) for block in blocks])
    return System(a, np.repeat(decades(rng, -9, 9, n // 3), 3))


@kind
def scaled_rows(rng, n):
    plain = loaded(rng, flow(rng, n, 1))
    units = decades(rng, -1, 1, plain.b.size) ** rng.uniform(1, 20)
    return System(diag(units) @ plain.a, units * plain.b)


@kind
def scaled_columns(rng, n):
    plain = loaded(rng, flow(rng, n, 1))
    return System(plain.a @ diag(decades(rng, -1, 1, plain.b.size) ** rng.uniform(1, 12)), plain.b)


@kind
def two_column_units(rng, n):
    plain = loaded(rng, flow(rng, n, 1))
    is_other = rng.random(plain.b.size) < rng.uniform(0.05, 0.6)
    return System(plain.a @ diag(np.where(is_other, decades(rng, 10, 30), 1)), plain.b)


@kind
def scaled_chain(rng, n):
    n = min(n, 12)
    a = sp.diags_array([2.0, 4, 1], offsets=[-1, 0, 1], shape=(n, n))
    left, right = decades(rng, -17, 17, (2, n))
    return System(diag(left) @ a @ diag(right), left)


@kind
def interpolation(rng, _):
    t = np.arange(1.0, rng.integers(6, 20))
    return loaded(rng, sp.csr_array(np.vander(t, increasing=rng.random() < 0.5)))


@kind
def parts_far_apart(rng, n):
    sizes = decades(rng, 100, 200) ** np.array([-1, 1])
    a = sp.block_diag([size * diffusion(grid(n // 2)) for size in sizes])
    return System(a, rng.normal(size=a.shape[0]))


@kind
def scaled_both(rng, n):
    plain = loaded(rng, flow(rng, n, 1))
    left, right = decades(rng, -1, 1, (2, plain.b.size)) ** rng.uniform(1, 10)
    return System(diag(left) @ plain.a @ diag(right), left * plain.b)


@kind
def scaled_symmetrically(rng, n):
    plain = loaded(rng, diffusion(grid(n)))
    units = decades(rng, -1, 1, plain.b.size) ** rng.uniform(1, 12)
    return System(diag(units) @ plain.a @ diag(units), units * plain.b)


@kind
def extreme_size(rng, n):
    plain = loaded(rng, diffusion(grid(n)) if rng.random() < 0.5 else flow(rng, n, 3))
    size = decades(rng, -200, 200)
    return System(size * plain.a, size * decades(rng, -60, 60) * plain.b)


@kind
def anisotropic(rng, n):
    edges = grid(n)
    return loaded(rng, diffusion(edges, np.repeat(decades(rng, -7, 0, 3), edges.shape[0] // 3)))


@kind
def time_step(rng, n):
    a = diffusion(grid(n, 2)) if rng.random() < 0.5 else flow(rng, n, 3)
    return loaded(rng, sp.eye_array(a.shape[0]) + decades(rng, -3, 3) * a)


@kind
def plate(rng, n):
    a = diffusion(grid(n, 2), ground=decades(rng, 0, 2))
    return loaded(rng, a @ a)


@kind
def smoothing(rng, n):
    second = sp.diags_array([1.0, -2, 1], offsets=[0, 1, 2], shape=(n - 2, n))
    a = sp.eye_array(n) + decades(rng, 3, 12) * second.T @ second
    return System(a, 100 + rng.normal(size=n))


@kind
def convection(rng, n):
    return loaded(rng, flow(rng, n, decades(rng, -1, 4)))


@kind
def growth(rng, n):
    """The solution grows by many powers of ten, and is well determined."""
    return loaded(rng, sp.eye_array(n) - decades(rng, 10 / n, 60 / n) * sp.eye_array(n, k=-1))


@kind
def no_diagonal(rng, n):
    a = flow(rng, n, 1)
    return loaded(rng, a[rng.permutation(a.shape[0])])


@kind
def random_entries(rng, n):
    n = min(n, 1500)
    scattered = sp.random_array((n, n), density=4 / n, rng=rng, data_sampler=rng.normal)
    return loaded(rng, scattered + diag(rng.normal(size=n)))


@kind
def helmholtz(rng, n):
    a = diffusion(grid(n))
    return loaded(rng, a - rng.uniform(0.05, 2) * sp.eye_array(a.shape[0]))


@kind
def near_resonance(rng, n):
    a = diffusion(grid(n), ground=0)
    eigenvalue = 2 - 2 * np.cos(np.pi / round(a.shape[0] ** (1 / 3)))
    return loaded(rng, a - (eigenvalue + decades(rng, -11, -4)) * sp.eye_array(a.shape[0]))


@kind
def near_criticality(rng, n):
    side = round(n ** (1 / 3))
    line = sp.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(side, side))
    least = 3 * (2 - 2 * np.cos(np.pi / (side + 1)))
    a = sp.kronsum(sp.kronsum(line, line), line)
    return loaded(rng, a - (least - decades(rng, -12, -4)) * sp.eye_array(side**3))


@kind
def mixed_darcy(rng, n):
    edges = grid(n // 3)[:, 1:]
    mass = diag(decades(rng, -1, 1, edges.shape[0]) ** rng.uniform(0, 4))
    return loaded(rng, sp.block_array([[mass, edges], [edges.T, None]]))


@kind
def interior_point(rng, n):
    edges = grid(n // 3, 2)
    barrier = diag(decades(rng, -8, 8, edges.shape[0]))
    small = -1e-8 * sp.eye_array(edges.shape[1])
    return loaded(rng, sp.block_array([[barrier, edges], [edges.T, small]]))


@kind
def graded_spectrum(rng, n):
    n = min(n, 80)
    return loaded(rng, with_singular_values(rng, n, np.geomspace(1, decades(rng, -19, -6), n)))


@kind
def hilbert(rng, _):
    return loaded(rng, sp.csr_array(scipy.linalg.hilbert(rng.integers(4, 20))))


@kind
def hermitian(rng, n):
    edges = grid(n)
    turned = diag(np.exp(decades(rng, -4, 0) * 1j * rng.normal(size=edges.shape[0])))
    edges = edges.maximum(0) + turned @ edges.minimum(0)
    return loaded(rng, edges.conj().T @ diag(decades(rng, -4, 0, edges.shape[0])) @ edges)


@kind
def damped_wave(rng, n):
    a = diffusion(grid(n))
    return loaded(rng, a - (0.3 + 1j * decades(rng, -6, 0)) * sp.eye_array(a.shape[0]))


def in_single_precision(make, dtype):
    def single(rng, n):
        system = make(rng, n)
        return System(system.a.astype(dtype), system.b, system.null, system.x)

    KINDS[f"single_{make.__name__}"] = single


@kind
def floating(rng, n):
    edges = grid(n)
    a = diffusion(edges, 2.0 ** rng.integers(0, rng.integers(1, 20), edges.shape[0]), 0)
    x = integers(rng, a.shape[0])
    return System(a, a @ x, np.ones((x.size, 1)), x)


@kind
def floating_part(rng, n):
    a = sp.block_diag([diffusion(grid(n // 2), ground=ground) for ground in (0, 1)])
    x = integers(rng, a.shape[0])
    return System(a, a @ x, 1.0 * (np.arange(x.size) < x.size // 2)[:, None], x)


@kind
def singular_scaled(rng, n):
    """Rounding leaves it not quite singular, and b not quite in its range."""
    a = diffusion(grid(n), ground=0)
    x, units = rng.normal(size=a.shape[0]), decades(rng, -1, 1, a.shape[0])
    a = diag(units if rng.random() < 0.5 else decades(rng, -1, 1, x.size)) @ a @ diag(units)
    return System(a, a @ x, 1 / units[:, None], x)


@kind
def low_rank(rng, n):
    n = min(n, 100)
    left, right = rng.normal(size=(2, n, n - rng.integers(1, 5)))
    right = left if rng.random() < 0.5 else right
    a, x = left @ right.T, rng.normal(size=n)
    return System(a, a @ x, scipy.linalg.null_space(right.T), x)


@kind
def curl_curl(rng, n):
    """A third of its eigenvalues are zero."""
    side = round((min(n, 2000) / 2) ** 0.5)
    step = sp.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(side - 1, side))
    same = sp.eye_array(side - 1)
    curl = sp.hstack([sp.kron(same, step), -sp.kron(step, same)])
    a = curl.T @ diag(decades(rng, -1, 1, curl.shape[0])) @ curl
    x = rng.normal(size=a.shape[0])
    return System(a, a @ x, grid(side**2, 2).toarray(), x)


@kind
def inconsistent(rng, n, least=-5, kinds=(floating, floating_part, singular_scaled, low_rank)):
    system = kinds[rng.integers(len(kinds))](rng, n)
    excess = decades(rng, least, 0) * abs(system.b).mean() * abs(system.null[:, 0])
    return System(system.a, system.b + excess, system.null)


@kind
def single_inconsistent(rng, n):
    system = inconsistent(rng, n, -1, (floating, floating_part, low_rank))
    return System(system.a.astype("f"), system.b, system.null)


@kind
def polynomial_fit(rng, n):
    t = rng.choice([0, 10, 2000]) + np.sort(rng.uniform(0, 50, min(n, 500)))
    noise = decades(rng, -9, 0) * rng.normal(size=t.size)
    return System(np.vander(t, rng.integers(2, 8)), np.sin(t / 9) + noise)


@kind
def graded_tall(rng, n):
    values = np.geomspace(1, decades(rng, -13, -2), rng.integers(3, 30))
    return loaded(rng, with_singular_values(rng, min(n, 300), values))


@kind
def tall(rng, n):
    edges = grid(n // 2)[:, 1:]
    return loaded(rng, edges @ diag(decades(rng, -1, 1, edges.shape[1]) ** rng.uniform(0, 8)))


@kind
def weighted_tall(rng, n):
    plain = loaded(rng, grid(n // 2)[:, 1:])
    weights = np.where(rng.random(plain.b.size) < 0.05, decades(rng, 1, 9), 1)
    return System(diag(weights) @ plain.a, weights * plain.b)


@kind
def complex_tall(rng, n):
    edges = grid(n // 2)
    turned = diag(np.exp(1j * rng.normal(size=edges.shape[0])))
    return loaded(rng, edges.maximum(0) + turned @ edges.minimum(0))


@kind
def wide(rng, n):
    plain = loaded(rng, grid(n // 2)[:, 1:].T)
    units = decades(rng, -1, 1, plain.b.size) ** rng.uniform(0, 6)
    return System(diag(units) @ plain.a, units * plain.b)


@kind
def graded_wide(rng, n):
    return loaded(rng, graded_tall(rng, n).a.T)


@kind
def deficient_tall(rng, n):
    """Each edge is measured twice, with opposite errors."""
    edges = grid(n // 4)
    x, noise = integers(rng, edges.shape[1]), integers(rng, edges.shape[0]) * rng.integers(2)
    b = np.r_[edges @ x + noise, edges @ x - noise]
    return System(sp.vstack([edges, edges]), b, np.ones((x.size, 1)), x)


@kind
def deficient_wide(rng, n):
    """Only the solution of least norm will do."""
    edges = grid(n // 2)
    x = edges @ integers(rng, edges.shape[1])
    return System(edges.T, edges.T @ x + rng.integers(2), np.zeros((x.size, 1)), x)


for real in (poisson, lognormal, convection, helmholtz, scaled_symmetrically, tall, graded_tall):
    in_single_precision(real, "f")
for singular in (low_rank, singular_scaled, deficient_tall):
    in_single_precision(singular, "f")
for complex_valued in (hermitian, damped_wave):
    in_single_precision(complex_valued, "F")
