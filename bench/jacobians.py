"""The Jacobians of Newton's power flow on grids that come with pandapower."""

import importlib
from pathlib import Path

import scipy.sparse

JACOBIANS = (
    "case300",
    "case1354pegase",
    "GBnetwork",
    "case3120sp",
    "case6470rte",
    "case9241pegase",
)


def write_jacobian(name: str, path: Path) -> None:
    """Of the last step, which pandapower keeps among its internals."""
    # Only now, since it takes seconds to load.
    grid = getattr(importlib.import_module("pandapower.networks"), name)()
    importlib.import_module("pandapower").runpp(grid, numba=False)
    jacobian = scipy.sparse.csr_array(grid["_ppc"]["internal"]["J"])
    scipy.sparse.save_npz(path, jacobian, compressed=False)
