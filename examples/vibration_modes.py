"""The lowest modes of a steel cantilever, by SciPy's eigsh about a shift of zero.

The one changed line is ``OPinv=treadle.factorize(k).inverse``.
"""

import numpy as np
import skfem
import treadle
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, eigsh
from skfem.helpers import dot
from skfem.models.elasticity import lame_parameters, linear_elasticity

LENGTH, SIDE, YOUNG, DENSITY = 1.0, 0.1, 210e9, 7850


def cantilever(cells: int = 6) -> tuple[csr_matrix, csr_matrix]:
    """Its stiffness and its mass, with so many cells across."""
    across = np.linspace(0, SIDE, cells + 1)
    mesh = skfem.MeshHex.init_tensor(np.linspace(0, LENGTH, 10 * cells + 1), across, across)
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementHex1()), intorder=2)
    k = linear_elasticity(*lame_parameters(YOUNG, 0.3)).assemble(basis)
    m = skfem.BilinearForm(lambda u, v, _: DENSITY * dot(u, v)).assemble(basis)
    free = basis.complement_dofs(basis.get_dofs(lambda x: x[0] == 0))
    return k[free][:, free], m[free][:, free]


def frequencies(
    k: csr_matrix, m: csr_matrix, inverse: LinearOperator | None
) -> NDArray[np.float64]:
    start = np.random.default_rng(0).random(k.shape[0])
    squares: NDArray[np.float64] = eigsh(k, 10, m, sigma=0, v0=start, OPinv=inverse)[0]
    return np.sqrt(squares) / (2 * np.pi)


if __name__ == "__main__":
    k, m = cantilever()
    hertz = frequencies(k, m, inverse=treadle.factorize(k).inverse)
    print("frequencies in Hz:", hertz.round())
    of_a_beam = 1.8751**2 / (2 * np.pi * LENGTH**2) * np.sqrt(YOUNG * SIDE**2 / (12 * DENSITY))
    np.testing.assert_allclose(hertz[:2], of_a_beam, rtol=2e-2)
