"""Writes kinds of system that the solver was not tuned on, as NAME.npz and NAME.rhs.npy."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
import skfem as fem
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from skfem.assembly.form.form import FormExtraParams
from skfem.helpers import ddot, div, dot, grad, jump, sym_grad
from skfem.models import laplace, mass, unit_load

Array = NDArray[Any]
Field: TypeAlias = fem.DiscreteField
System = tuple[sp.csr_array, Array]


def smooth_field(rng: Generator, shape: tuple[int, ...], width: float) -> Array:
    field: Array = gaussian_filter(rng.standard_normal(shape), width)
    return np.asarray(field / field.std())


def jittered_triangles(rng: Generator, side: int) -> fem.MeshTri:
    mesh = fem.MeshTri.init_tensor(*[np.linspace(0, 1, side + 1)] * 2)
    points, inner = mesh.p.copy(), mesh.interior_nodes()
    points[:, inner] += rng.uniform(-0.25, 0.25, (2, len(inner))) / side
    return fem.MeshTri(points, mesh.t)


def without(fixed: Array, a: sp.sparray, b: Array) -> System:
    free = np.setdiff1d(np.arange(len(b)), fixed)
    return sp.csr_array(a)[free][:, free], b[free]


def stress_work(u: Field, v: Field) -> Field:
    return 2 * ddot(sym_grad(u), sym_grad(v)) + 1.5 * div(u) * div(v)


def topology(rng: Generator, scale: float) -> System:
    """A beam of bricks in topology optimisation, whose voids are a million times softer."""
    side = round(24 * scale ** (1 / 3))
    cells = (3 * side, side, side)
    mesh = fem.MeshHex.init_tensor(*(np.arange(count + 1.0) for count in cells))
    basis = fem.Basis(mesh, fem.ElementVector(fem.ElementHex1()), intorder=2)
    density = 1 / (1 + np.exp(-4 * smooth_field(rng, cells, 2)))
    stiffness = 1e-6 + density[tuple(mesh.p[:, mesh.t].mean(axis=1).astype(int))] ** 3
    form = fem.BilinearForm(lambda u, v, _: stiffness[:, None] * stress_work(u, v))
    b = np.zeros(basis.N)
    b[basis.get_dofs(lambda x: x[0] == cells[0]).nodal["u^3"]] = -1
    return without(basis.get_dofs(lambda x: x[0] == 0).all(), form.assemble(basis), b)


def interior_penalty(rng: Generator, scale: float) -> System:
    """Poisson's equation by discontinuous Galerkin, with quadratics on triangles."""
    mesh = jittered_triangles(rng, round(150 * scale**0.5))
    element = fem.ElementDG(fem.ElementTriP2())

    def across(u: Field, v: Field, w: FormExtraParams) -> Field:
        ju, jv = jump(w, u, v)
        return 30 / w.h * ju * jv - (dot(grad(u), w.n) * jv + dot(grad(v), w.n) * ju) / 2

    def on_wall(u: Field, v: Field, w: FormExtraParams) -> Field:
        return 60 / w.h * u * v - dot(grad(u), w.n) * v - dot(grad(v), w.n) * u

    basis = fem.Basis(mesh, element)
    sides = [fem.InteriorFacetBasis(mesh, element, side=side) for side in (0, 1)]
    a = laplace.assemble(basis) + fem.asm(fem.BilinearForm(across), sides, sides)
    a += fem.BilinearForm(on_wall).assemble(fem.FacetBasis(mesh, element))
    return sp.csr_array(a), unit_load.assemble(basis)


def consolidation(rng: Generator, scale: float) -> System:
    """A time step of Biot's poroelasticity in a cube, by Taylor and Hood: quasi-definite."""
    side = round(14 * scale ** (1 / 3))
    mesh = fem.MeshTet.init_tensor(*[np.linspace(0, 1, side + 1)] * 3)
    solid = fem.Basis(mesh, fem.ElementVector(fem.ElementTetP2()), intorder=2)
    fluid = solid.with_element(fem.ElementTetP1())
    permeability = 1e-4 * rng.lognormal(0, 1, (mesh.nelements, 1))
    k = fem.BilinearForm(lambda u, v, _: stress_work(u, v)).assemble(solid)
    g = fem.BilinearForm(lambda u, q, _: -div(u) * q).assemble(solid, fluid)
    c = fem.BilinearForm(lambda p, q, _: 1e-2 * p * q + permeability * dot(grad(p), grad(q)))
    weight = fem.LinearForm(lambda v, _: -v[2]).assemble(solid)
    fixed = np.r_[
        solid.get_dofs(lambda x: x[2] == 0).all(),
        solid.N + fluid.get_dofs(lambda x: x[2] == 1).all(),
    ]
    a = sp.block_array([[k, g.T], [g, -c.assemble(fluid)]])
    return without(fixed, a, np.r_[weight, np.zeros(fluid.N)])


def kriging(rng: Generator, scale: float) -> System:
    """The posterior precision of a Matérn field on triangles, observed at 1% of the points."""
    basis = fem.Basis(jittered_triangles(rng, round(550 * scale**0.5)), fem.ElementTriP1())
    areas = mass.assemble(basis) @ np.ones(basis.N)
    root = sp.diags_array(400 * areas) + laplace.assemble(basis)
    precision = 1e5 * (rng.random(basis.N) < 0.01)
    a = root @ sp.diags_array(1 / areas) @ root + sp.diags_array(precision)
    return sp.csr_array(a), precision * rng.standard_normal(basis.N)


SYSTEMS: dict[str, Callable[[Generator, float], System]] = {
    make.__name__: make for make in (topology, interior_penalty, consolidation, kriging)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name", choices=SYSTEMS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    args = parser.parse_args()
    a, b = SYSTEMS[args.name](np.random.default_rng(args.seed), args.scale)
    sp.save_npz(args.folder / f"{args.name}.npz", a, compressed=False)
    np.save(args.folder / f"{args.name}.rhs.npy", b)


if __name__ == "__main__":
    main()
