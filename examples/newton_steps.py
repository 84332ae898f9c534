"""Newton's method in scikit-fem, for heat in a cube whose conductivity grows with the temperature.

The one changed line is ``solver=treadle.spsolve``.
"""

from collections.abc import Callable

import numpy as np
import skfem
import treadle
from numpy.typing import NDArray
from skfem.helpers import dot, grad

Vector = NDArray[np.float64]
SOURCE = 40


def residual(v: skfem.DiscreteField, at: dict[str, skfem.DiscreteField]) -> object:
    u = at["u"]
    return (1 + u**2) * dot(grad(u), grad(v)) - SOURCE * v


def jacobian(
    du: skfem.DiscreteField, v: skfem.DiscreteField, at: dict[str, skfem.DiscreteField]
) -> object:
    u = at["u"]
    return (1 + u**2) * dot(grad(du), grad(v)) + 2 * u * du * dot(grad(u), grad(v))


def temperature(solver: Callable[..., object], side: int = 20) -> Vector:
    mesh = skfem.MeshTet.init_tensor(*[np.linspace(0, 1, side + 1)] * 3)
    basis = skfem.Basis(mesh, skfem.ElementTetP1())
    u: Vector = basis.zeros()
    for _ in range(20):
        a = skfem.BilinearForm(jacobian).assemble(basis, u=u)
        b = skfem.LinearForm(residual).assemble(basis, u=u)
        step = skfem.solve(*skfem.condense(a, -b, D=basis.get_dofs()), solver=solver)
        u += step
        if np.abs(step).max() < 1e-8:
            return u
    raise RuntimeError("Newton's method has not converged")


if __name__ == "__main__":
    hottest = temperature(solver=treadle.spsolve).max()
    print(f"the middle has a temperature of {hottest:.4f}")
    # u + u^3 / 3 solves Poisson's equation, which for a unit source has 0.05621 in the middle.
    np.testing.assert_allclose(hottest + hottest**3 / 3, 0.05621 * SOURCE, rtol=1e-2)
