"""The pieces that test systems are made of."""

import numpy as np
import scipy.sparse as sp
from reference import System


def diag(values):
    return sp.diags_array(1.0 * np.asarray(values))


def decades(rng, low, high, size=None):
    return 10.0 ** rng.uniform(low, high, size)


def grid(n, dimensions=3):
    """The incidence matrix of a grid: a row for each edge."""
    side = max(2, round(n ** (1 / dimensions)))
    step = sp.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(side - 1, side))
    return sp.vstack(
        [
            sp.kron(sp.kron(sp.eye_array(side**axis), step), sp.eye_array(side**later), "csr")
            for axis, later in enumerate(reversed(range(dimensions)))
        ],
        "csr",
    )


def diffusion(edges, weights=1.0, ground=1.0):
    """The first few nodes are grounded."""
    count, nodes = edges.shape
    laplacian = edges.T @ diag(weights * np.ones(count)) @ edges
    return laplacian + diag(ground * (np.arange(nodes) <= nodes**0.5))


def flow(rng, n, speed):
    """Upwind convection along each axis, with diffusion."""
    edges = grid(n)
    carried = edges.T @ diag(speed * rng.uniform(0.5, 1, edges.shape[0])) @ edges.minimum(0)
    return (diffusion(edges) + carried + diag(speed * (edges.sum(axis=0) > 0))).tocsr()


def loaded(rng, a):
    """With a load that is random, smooth or a point, or that gives a random or a constant x."""
    rows, cols = a.shape
    noise = rng.normal(size=max(a.shape))
    if a.dtype.kind == "c":
        noise = noise + 1j * rng.normal(size=noise.size)
    point = np.arange(rows) == rng.integers(rows)
    loads = [noise[:rows], np.ones(rows), point, a @ noise[:cols], a @ np.ones(cols)]
    b = loads[rng.integers(len(loads))]
    return System(a, b if b.any() else loads[0])


def with_singular_values(rng, rows, values):
    left = np.linalg.qr(rng.normal(size=(rows, values.size)))[0]
    right = np.linalg.qr(rng.normal(size=(values.size, values.size)))[0]
    return sp.csr_array(left * values @ right)


def integers(rng, size):
    return rng.integers(-9, 10, size).astype("d")
