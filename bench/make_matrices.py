"""Write the large benchmark matrices, each several times the size of a 32 MiB cache.

usage: make_matrices.py FOLDER [--seed N] [--scale F] [--mtx] [NAME ...]

Needs NumPy and SciPy. Writes NAME.npz (CSR), and NAME.mtx with --mtx.
--scale multiplies the number of rows; another seed or scale gives a sibling
matrix on which a speed claim should hold as well.
"""

import argparse
import itertools
import math
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.spatial import Delaunay

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = sp.sparray | sp.spmatrix


def side(base: int, scale: float) -> int:
    return round(base * math.pow(scale, 1 / 3))


def kron3(a: Sparse, b: Sparse, c: Sparse) -> Sparse:
    return sp.kron(sp.kron(a, b, "csr"), c, "csr")


def banded_order(a: Sparse) -> Sparse:
    order = reverse_cuthill_mckee(a, symmetric_mode=True)
    return a[order][:, order]


def shape_gradients(points: Array, cells: Array) -> tuple[Array, Array]:
    """Gradients of the linear shape functions, and each simplex's volume up to a constant."""
    edges = points[cells[:, 1:]] - points[cells[:, :1]]
    rest = np.linalg.inv(edges).transpose(0, 2, 1)
    first = -rest.sum(axis=1, keepdims=True)
    return np.concatenate([first, rest], axis=1), np.abs(np.linalg.det(edges))


def assemble(local: Array, unknowns: Array, n: int) -> Sparse:
    k = unknowns.shape[1]
    rows, cols = np.repeat(unknowns, k, axis=1), np.tile(unknowns, k)
    return sp.coo_array((local.ravel(), (rows.ravel(), cols.ravel())), shape=(n, n)).tocsr()


def poisson27(rng: Generator, scale: float) -> Sparse:
    """The 27-point operator of the HPCG benchmark: SPD, two distinct values."""
    m = side(100, scale)
    ones = sp.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(m, m))
    return 27 * sp.identity(m**3) - kron3(ones, ones, ones)


def reservoir7(rng: Generator, scale: float) -> Sparse:
    """7-point diffusion through log-normal permeability: SPD, all values distinct."""
    m = side(150, scale)
    step, eye = sp.diags([1.0, -1.0], [0, -1], shape=(m + 1, m)), sp.identity(m)
    grad = sp.vstack([kron3(step, eye, eye), kron3(eye, step, eye), kron3(eye, eye, step)], "csr")
    return grad.T @ sp.diags(rng.lognormal(0, 1, grad.shape[0])) @ grad


def elasticity(rng: Generator, scale: float) -> Sparse:
    """Linear elasticity on distorted tetrahedra, one face clamped: SPD, 3x3 blocks."""
    m = side(56, scale)
    grid = np.indices((m, m, m)).reshape(3, -1).T
    points = grid + rng.uniform(-0.15, 0.15, grid.shape)
    corner = np.flatnonzero((grid < m - 1).all(axis=1))
    paths = [np.cumsum([0, *p]) for p in itertools.permutations([1, m, m * m])]
    cells = np.concatenate([corner[:, None] + path for path in paths])
    a = sp.csr_array((3 * m**3, 3 * m**3))
    for part in np.array_split(cells, 8):
        g, volume = shape_gradients(points, part)
        local = 1.5 * np.einsum("eia,ejb->eiajb", g, g) + np.einsum("eib,eja->eiajb", g, g)
        local += np.einsum("eic,ejc,ab->eiajb", g, g, np.eye(3))
        unknowns = (3 * part[:, :, None] + np.arange(3)).reshape(len(part), 12)
        a = a + assemble(local * volume[:, None, None, None, None], unknowns, 3 * m**3)
    nodes = reverse_cuthill_mckee(sp.csr_matrix(a[::3][:, ::3]), symmetric_mode=True)
    free = (3 * nodes[grid[nodes, 0] > 0][:, None] + np.arange(3)).ravel()
    a = a[free][:, free]
    return (a + a.T) / 2


def convection(rng: Generator, scale: float) -> Sparse:
    """One implicit convection-diffusion step on a random Delaunay mesh: unsymmetric."""
    n = round(2_500_000 * scale)
    points = rng.random((n, 2)) * np.sqrt(n)
    cells = Delaunay(points).simplices
    cells = cells[np.ptp(points[cells], axis=1).max(axis=1) < 5]  # drop the hull's slivers
    g, area = shape_gradients(points, cells)
    local = np.einsum("eic,ejc->eij", g, g) + (g @ [0.2, 0.1])[:, None, :]
    a = assemble(local * area[:, None, None], cells, n) + 0.02 * sp.identity(n)
    return banded_order(sp.csr_matrix(a))


def saddle(rng: Generator, scale: float) -> Sparse:
    """Mixed Darcy flow [M G; G' 0] on a cube: symmetric indefinite."""
    m = side(110, scale)
    step, eye = sp.diags([1.0, -1.0], [0, -1], shape=(m + 1, m)), sp.identity(m)
    grad = sp.vstack([kron3(step, eye, eye), kron3(eye, step, eye), kron3(eye, eye, step)], "csr")
    return sp.bmat([[sp.diags(rng.lognormal(0, 0.5, grad.shape[0])), grad], [grad.T, None]])


def powerlaw(rng: Generator, scale: float) -> Sparse:
    """An R-MAT graph with random weights: a few huge rows, many empty ones."""
    bits = round(21 + np.log2(scale))
    edges = 10 << bits
    rows, cols = np.zeros((2, edges), dtype=np.int32)
    for _ in range(bits):
        u = rng.random(edges, dtype=np.float32)
        rows = 2 * rows + (u >= 0.76)
        cols = 2 * cols + (((u >= 0.57) & (u < 0.76)) | (u >= 0.95))
    label = rng.permutation(1 << bits).astype(np.int32)
    return sp.coo_array((rng.random(edges), (label[rows], label[cols])), shape=(1 << bits,) * 2)


MATRICES = {
    f.__name__: f for f in (poisson27, reservoir7, elasticity, convection, saddle, powerlaw)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(MATRICES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--mtx", action="store_true")
    args = parser.parse_intermixed_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.names:
        a = sp.csr_matrix(MATRICES[name](np.random.default_rng(args.seed), args.scale))
        a.sum_duplicates()
        a.eliminate_zeros()
        sp.save_npz(args.folder / f"{name}.npz", a, compressed=False)
        if args.mtx:
            scipy.io.mmwrite(args.folder / f"{name}.mtx", a, symmetry="general")
        print(f"{name}: {a.shape[0]} rows, {a.nnz} nonzeros", flush=True)


if __name__ == "__main__":
    main()
