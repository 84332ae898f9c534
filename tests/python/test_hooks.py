"""What runs inside a solve: operators, preconditioners, callbacks and the progress bar."""

import gc
import time
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from samples import SCALARS, dense, laplacian, residual

A, B = laplacian(20), dense(400)
FLOW = (A + sp.eye_array(400, k=1) / 2).tocsc()


@pytest.mark.parametrize("dtype", SCALARS)
def test_an_operator_is_solved_either_way(dtype):
    a, b = FLOW.astype(dtype), dense(400, dtype)
    solver, rtol = treadle.Solver(spla.aslinearoperator(a)), 1e-4
    assert residual(a, solver.solve(b).x, b) <= rtol
    assert residual(a.T, solver.solve(b, trans="T").x, b) <= rtol


def test_an_operator_may_be_symmetric_or_tall():
    products = spla.LinearOperator(A.shape, matvec=treadle.Matrix(A).dot, dtype=float)
    for options in {"hermitian": True}, {"method": "cg"}:
        result = treadle.solve(products, B, trans="T", **options)
        assert (result.method, residual(A, result.x, B) <= 1e-8) == ("cg", True)
    tall = A[:, :30]
    x = treadle.solve(spla.aslinearoperator(tall), B, rtol=1e-12).x
    np.testing.assert_allclose(x, np.linalg.lstsq(tall.toarray(), B)[0], atol=1e-9)


@pytest.mark.parametrize(
    "inverse",
    [
        spla.spilu(FLOW).solve,
        treadle.factorize(FLOW),
        treadle.factorize(FLOW).inverse,
        treadle.Solver(FLOW, method="lu").preconditioner,
        np.linalg.inv(FLOW.toarray()),
        sp.csr_array(np.linalg.inv(FLOW.toarray())),
    ],
)
def test_a_preconditioner_comes_in_many_forms(inverse):
    result = treadle.solve(FLOW, B, preconditioner=inverse, rtol=1e-9)
    assert (result.preconditioner, result.iterations < 6) == ("custom", True)
    assert residual(FLOW, result.x, B) <= 1e-9


def test_a_transposed_solve_takes_the_preconditioners_adjoint():
    factors = treadle.factorize(FLOW)
    assert (
        treadle.solve(FLOW, B, preconditioner=factors.inverse, trans="T", rtol=1e-9).iterations == 1
    )
    with pytest.raises(ValueError, match="preconditioner's adjoint"):
        treadle.solve(FLOW, B, preconditioner=factors.solve, trans="T")


def test_a_function_may_keep_and_change_what_it_gets():
    kept = []

    def halve(r):
        kept.append((r, r / 2))
        r /= 2
        return r

    assert residual(A, treadle.solve(A, B, preconditioner=halve).x, B) <= 1e-8
    assert all(np.array_equal(*pair) for pair in kept)


def test_a_callback_sees_each_iteration_and_may_stop():
    seen, solver = [], treadle.Solver(A, preconditioner="jacobi", rtol=1e-8)
    result = solver.solve(B, callback=seen.append)
    assert seen == list(enumerate(result.history))[1:]

    def stop(now):
        if now.iterations == 3:
            raise StopIteration

    with pytest.raises(treadle.NotSolved) as caught:
        solver.solve(np.c_[B, B], callback=stop)
    result = caught.value.result
    assert (result.reason, result.iterations, result.x[:, 1].any()) == ("stopped", 3, False)


def fail(_):
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"callback": fail}, KeyError, "mine"),
        ({"preconditioner": fail}, KeyError, "mine"),
        ({"preconditioner": lambda r: r[1:]}, ValueError, "one vector of 400"),
        ({"preconditioner": lambda r: 1j * r}, TypeError, "gives complex128"),
        ({"preconditioner": lambda r: None}, TypeError, "must hold numbers"),
        ({"preconditioner": sp.eye_array(3)}, ValueError, "has shape"),
        ({"preconditioner": 3}, TypeError, "a name, a function or an operator"),
    ],
)
def test_faults_in_the_users_code_reach_the_caller(options, error, words):
    with pytest.raises(error, match=words):
        treadle.solve(A, B, **options)
    assert treadle.solve(A, B).converged


def test_a_callback_that_would_wait_for_its_own_solver_is_refused():
    solver = treadle.Solver(A)
    with pytest.raises(RuntimeError, match="calling it"):
        solver.solve(B, callback=lambda _: solver.update(A))
    solver.update(A)


def test_a_cycle_through_a_preconditioner_is_collected():
    class Model:
        def __init__(self):
            self.solver = treadle.Solver(A, preconditioner=self.smooth)

        def smooth(self, r):
            return r

    model = weakref.ref(Model())
    gc.collect()
    assert model() is None


def test_only_long_work_within_progress_shows_a_bar(capsys):
    def solve():
        treadle.solve(
            A, B, method="cg", callback=lambda now: time.sleep(0.11 * (now.iterations == 1))
        )
        return capsys.readouterr().err

    with treadle.progress():
        assert "solving" in solve()
    assert solve() == ""


def test_preconditioners_pass_both_ways_between_scipy_and_treadle():
    a = sp.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(40, 40))
    b = a @ np.ones(40)
    x, status = spla.cg(a, b, M=treadle.factorize(a.astype("f")).inverse, rtol=1e-12, maxiter=4)
    assert status == 0
    np.testing.assert_allclose(x, 1)
    for m in None, SimpleNamespace(shape=a.shape, matvec=lambda r: r / 2.5):
        np.testing.assert_allclose(treadle.solve(a, b, preconditioner=m).x, 1)
