import copy
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from samples import SCALARS, assert_same, dense, laplacian

A, B = laplacian(6), dense(36)


@pytest.mark.parametrize("kind", [treadle.Solver, treadle.Factorization, treadle.Cholesky])
@pytest.mark.parametrize("dtype", SCALARS)
def test_a_copy_has_the_matrix_of_the_last_update(kind, dtype):
    a, b = A.astype(dtype), B.astype(dtype)
    held = kind(2 * a)
    held.update(a)
    a.data[:] = 0
    for other in pickle.loads(pickle.dumps(held)), copy.deepcopy(held):
        assert (type(other), other.dtype) == (kind, dtype)
        np.testing.assert_allclose(A @ other.solve(b), b, atol=1e-4)


def test_boundary_rows_that_the_solver_eliminates_are_kept():
    a = sp.vstack([sp.eye_array(1, 36), A[1:]])
    other = pickle.loads(pickle.dumps(treadle.Solver(a, rtol=1e-12)))
    np.testing.assert_allclose(a @ other.solve(B), B, atol=1e-10)


@pytest.mark.parametrize(
    "solver",
    [
        treadle.Solver(A, method="gmres", preconditioner="sgs", rtol=1e-3, restart=2),
        treadle.Solver(A, preconditioner="amg", near_null=np.arange(36), dtype=complex),
        treadle.Solver(A, coordinates=np.argwhere(np.ones((6, 3))), preconditioner="amg"),
        treadle.Solver(spla.aslinearoperator(A), hermitian=True, preconditioner=sp.eye_array(36)),
    ],
)
def test_a_solver_keeps_its_options(solver):
    result, other = solver.solve(B), pickle.loads(pickle.dumps(solver)).solve(B)
    assert other.choices == result.choices
    assert_same(other.x, result.x)


def test_joblib_sends_factors_to_its_workers():
    factors = treadle.factorize(A, kind="lu")
    jobs = joblib.delayed(factors)(B), joblib.delayed(factors.inverse.matvec)(B)
    for x in joblib.Parallel(2)(jobs):
        assert_same(x, factors(B))


def test_solvers_and_factors_that_a_release_pickled_open():
    stored = Path(__file__).parents[1] / "data/stored/solvers.pickle"
    solver, factors, cholesky = pickle.loads(stored.read_bytes())
    assert (solver.solve([3, 4]).method, factors.kind) == ("gmres", "lu")
    for held in solver, factors, cholesky:
        np.testing.assert_allclose(held.solve([3, 4]), [1, 1])
