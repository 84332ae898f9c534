"""How a sensor downstream of a spill depends on the rate of decay in every cell, by one more solve.

The one changed line is ``treadle.factorize`` in the place of SciPy's ``splu``.
"""

from collections.abc import Callable
from typing import Literal, Protocol

import numpy as np
import scipy.sparse as sp
import treadle
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Factors(Protocol):
    def solve(self, b: Vector, /, trans: Literal["N", "T"] = "N") -> Vector: ...


def reading_and_gradient(
    decay: Vector, factorize: Callable[[sp.csc_array], Factors]
) -> tuple[float, Vector]:
    """The sensor reads c . u, where (A + diag(decay)) u = b on a square of cells."""
    side = len(decay)
    diffusion = side**2 * sp.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(side, side))
    wind = 20 * side * sp.diags_array([-1.0, 1], offsets=[-1, 0], shape=(side, side))
    a = sp.kronsum(diffusion + wind, diffusion) + sp.diags_array(decay.ravel())
    spill, sensor = np.zeros((2, side, side))
    spill[side // 2, side // 4], sensor[side // 2, 3 * side // 4] = side**2, 1

    factors = factorize(a.tocsc())
    u = factors.solve(spill.ravel())
    adjoint = factors.solve(sensor.ravel(), trans="T")
    return float(sensor.ravel() @ u), -(adjoint * u).reshape(decay.shape)


if __name__ == "__main__":
    decay, change = np.random.default_rng(0).random((2, 200, 200))
    reading, gradient = reading_and_gradient(decay, treadle.factorize)
    print(f"the sensor reads {reading:.5f}, and more decay everywhere adds {gradient.sum():.5f}")
    above, below = (
        reading_and_gradient(decay + h * change, treadle.factorize)[0] for h in (1e-3, -1e-3)
    )
    np.testing.assert_allclose(np.vdot(gradient, change), (above - below) / 2e-3, rtol=1e-6)
