import dataclasses
import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from samples import (
    SCALARS,
    assert_same,
    collection,
    dense,
    disguises,
    laplacian,
    residual,
    shuffled,
    sparse,
)

A, B = laplacian(20), dense(400)
METHODS = ["cg", "pipelined-cg", "minres", "gmres", "fgmres", "bicgstab", "lsmr", "cholesky", "lu"]
PRECONDITIONERS = ["none", "jacobi", "block-jacobi", "chebyshev", "sgs", "ic0", "ilu0", "amg"]


def test_a_result_that_an_earlier_release_pickled_opens():
    stored = Path(__file__).parents[1] / "data/stored/result_a2bd92d.pickle"
    result = pickle.loads(stored.read_bytes())
    np.testing.assert_allclose(result.x, [1, 1])
    assert (result.converged, result.choices[0].method) == (True, "cg")
    assert dataclasses.asdict(result)["error_estimate"] is None
    assert (result.columns, result.rank_deficient) == ((), False)


def test_the_result_reports_the_solve():
    result = treadle.solve(A, B, rtol=1e-10, method="cg", preconditioner="sgs")
    assert (result.converged, result.reason) == (True, "converged")
    assert (result.method, result.preconditioner) == ("cg", "sgs")
    assert result.residual == pytest.approx(residual(A, result.x, B), rel=1e-3)
    assert result.residual <= 1e-10
    assert (result.history[0], len(result.history)) == (1, result.iterations + 1)
    assert (result.normal_residual, result.backward_error) == (None, None)
    assert "symmetric" in " ".join(result.findings)
    assert [(step.method, step.iterations) for step in result.choices] == [
        ("cg", result.iterations)
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_named(method):
    result = treadle.solve(A, B, method=method)
    assert result.method == method
    assert residual(A, result.x, B) <= 1e-8


@pytest.mark.parametrize("held", [*SCALARS, int])
@pytest.mark.parametrize("given", [*SCALARS, int])
def test_solve_computes_in_the_wider_type(held, given):
    b = dense(400, given)
    x = treadle.solve(A.astype(held), b).x
    assert x.dtype == np.result_type(held, given, np.float32)
    assert residual(A, x, b) <= (1e-4 if np.finfo(x.dtype).bits == 32 else 1e-8)


def test_vectors_may_lie_in_memory_in_any_way():
    solver = treadle.Solver(treadle.Matrix(A), rtol=1e-8)
    x = solver.solve(B).x
    for case, b in disguises(B).items():
        assert_same(solver.solve(b).x, x, case)
    assert_same(solver.solve(B[:, None]).x, x[:, None])
    for case, x0 in disguises(x).items():
        assert solver.solve(B, x0=x0).iterations == 0, case


def test_the_guess_is_used_and_not_changed():
    x0 = treadle.solve(A, B, method="cg", rtol=1e-6).x
    before = x0.copy()
    options = {"method": "cg", "preconditioner": "jacobi", "rtol": 1e-8}
    warm, cold = treadle.solve(A, B, x0=x0, **options), treadle.solve(A, B, **options)
    assert 0 < warm.iterations < cold.iterations / 2
    assert_same(x0, before)


def test_numpy_takes_a_result_for_its_solution():
    result, x = treadle.solve(A, B), np.zeros(400)
    x[:] = result
    assert_same(x, result.x)
    assert len(repr(result)) < 100


def test_names_may_have_underscores():
    result = treadle.solve(A, B, method="pipelined_cg", preconditioner="block_jacobi")
    assert (result.method, result.preconditioner) == ("pipelined-cg", "block-jacobi")


@pytest.mark.parametrize("shape", [(12, 12), (20, 8)])
@pytest.mark.parametrize("trans", "NTH")
@pytest.mark.parametrize("block", [(), (0,), (1,), (3,)])
def test_blocks_and_transposes(shape, trans, block):
    a = sparse(*shape, complex) + 9 * sp.eye_array(*shape)
    turned = {"N": a, "T": a.T, "H": a.T.conj()}[trans].toarray()
    b = dense((len(turned), *block), complex)
    for result in treadle.solve(a, b, trans=trans), treadle.Solver(a).solve(b, trans=trans):
        np.testing.assert_allclose(result.x, np.linalg.pinv(turned) @ b, atol=1e-9, strict=True)
        assert len(result.columns) == (3 if block == (3,) else 0)


def test_a_block_fails_by_its_worst_column():
    with pytest.raises(treadle.NotSolved) as caught:
        treadle.solve(sp.csr_array([[1, -1], [-1, 1]]), [[1, 1, 2], [-1, 0, -2]])
    result = caught.value.result
    assert [column.converged for column in result.columns] == [True, False, True]
    assert (result.reason, result.x.shape) == ("singular", (2, 3))


def test_a_call_may_name_its_own_tolerance():
    solver = treadle.Solver(A, preconditioner="jacobi")
    assert 1e-4 < residual(A, solver.solve(B, rtol=1e-2).x, B) <= 1e-2
    assert solver.solve(B, atol=1e3).iterations == 0
    assert solver.solve(B).error_estimate < 1e-9


def test_the_inverse_is_an_operator_with_an_adjoint():
    a = sparse(20, 8) + 9 * sp.eye_array(20, 8)
    inverse, expected = treadle.Solver(a).inverse, np.linalg.pinv(a.toarray())
    np.testing.assert_allclose(inverse @ np.eye(20), expected, atol=1e-10)
    np.testing.assert_allclose(inverse.H @ (1j * np.ones(8)), 1j * expected.sum(0), atol=1e-10)


def test_least_squares():
    a, b = sparse(40, 10), dense(40)
    result = treadle.solve(a, b)
    np.testing.assert_allclose(result.x, np.linalg.lstsq(a.toarray(), b)[0], atol=1e-6)
    assert result.normal_residual <= 1e-8
    with pytest.raises(ValueError, match="least-squares"):
        treadle.Solver(a).preconditioner @ b


def test_a_failure_carries_its_result_even_between_processes():
    with pytest.raises(treadle.NotSolved) as caught:
        treadle.solve(A, B, method="cg", preconditioner="none", max_iterations=3)
    for failure in caught.value, pickle.loads(pickle.dumps(caught.value)):
        result = failure.result
        assert (result.converged, result.reason, result.iterations) == (False, "max-iterations", 3)
        assert result.residual == pytest.approx(residual(A, result.x, B))
        assert str(failure) == result.message


def test_a_singular_system_is_not_called_solved():
    with pytest.raises(treadle.NotSolved) as caught:
        treadle.solve(sp.csr_array([[1, -1], [-1, 1]]), [1, 0])
    assert caught.value.result.reason == "singular"


def test_options_reach_the_library():
    def iterations(**options):
        return (
            treadle.Solver(A, method="gmres", preconditioner="none", **options).solve(B).iterations
        )

    assert iterations(atol=1e-2) < iterations() < iterations(restart=2)
    assert treadle.Solver(A, expected_solves=1000).solve(B).method == "cholesky"
    with pytest.raises(ValueError, match="factor"):
        treadle.Solver(A, method="cholesky", max_memory=100)

    scales = 10 ** np.random.default_rng(0).uniform(-1, 1, 400)
    scaled = sp.diags_array(scales) @ A @ sp.diags_array(scales)
    blind, told = (
        treadle.Solver(scaled, preconditioner="amg", near_null=modes).solve(B).iterations
        for modes in (None, 1 / scales)
    )
    assert told < blind


def test_coordinates_become_rigid_motions():
    points = np.argwhere(np.ones((20, 20)))
    solid = sp.kron(A, [[2, 1], [1, 2]])
    result = treadle.Solver(solid, preconditioner="amg", coordinates=points).solve(np.tile(B, 2))
    assert "2 unknowns a node and rigid motions" in result.choices[0].detail


def test_solve_has_the_defaults_of_solver():
    of_solve, of_solver = (inspect.signature(f).parameters for f in (treadle.solve, treadle.Solver))
    of_a_call = "b", "x0", "trans", "callback"
    assert [of_solve[name] for name in of_solve if name not in of_a_call] == [
        of_solver[name] for name in of_solver if name in of_solve
    ]


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda: treadle.solve(A, B[:-1]), ValueError, r"not \(400,\) or"),
        (lambda: treadle.solve(A, dense((400, 2)), x0=B), ValueError, "x0 has shape"),
        (lambda: treadle.solve(A, B, trans="C"), ValueError, "trans must be"),
        (lambda: treadle.solve(A, B, x0=B[:3]), ValueError, "x0 has shape"),
        (lambda: treadle.solve(A, B, x0=1j * B), TypeError, "complex"),
        (lambda: treadle.solve(A, B + np.nan), ValueError, r"row 0 \(counted from 0"),
        (lambda: treadle.solve(A * np.inf, B), ValueError, "inf"),
        (lambda: treadle.solve(A.toarray(), B), TypeError, "sparse array or matrix"),
        (lambda: treadle.solve(A, B, method="newton"), ValueError, "not one of: auto, cg"),
        (lambda: treadle.solve(A, B, rtol=-1), ValueError, "rtol"),
        (lambda: treadle.solve(sp.triu(A), B, method="cg"), ValueError, "symmetric"),
        (lambda: treadle.solve(-A, B, method="cholesky"), treadle.NotPositiveDefinite, "row"),
        (lambda: treadle.Solver(A).solve(1j * B), TypeError, "would lose"),
        (lambda: treadle.Solver(A.astype("f")).solve(B), TypeError, "would lose"),
        (lambda: treadle.Solver(A, dtype="f"), TypeError, "would lose"),
        (lambda: treadle.Solver(A, near_null=B[:5]), ValueError, "near_null has shape"),
        (lambda: treadle.Solver(A, coordinates=B), ValueError, "coordinates has shape"),
        (lambda: treadle.Solver(A, coordinates=np.ones((7, 2))), ValueError, "7 points"),
        (lambda: treadle.Solver(A).update(laplacian(3)), ValueError, "keep the shape"),
    ],
)
def test_misuse_is_explained(misuse, error, words):
    with pytest.raises(error, match=words):
        misuse()


def test_update_keeps_the_set_up():
    solver = treadle.Solver(A, preconditioner="amg")
    solver.solve(B)
    solver.update(shuffled(1.1 * A))
    result = solver.solve(B)
    assert residual(1.1 * A, result.x, B) <= 1e-8
    assert "kept" in result.choices[0].why


@pytest.mark.parametrize("name", PRECONDITIONERS)
def test_the_preconditioner_serves_scipy(name):
    def iterations(inverse):
        seen = []
        x, _ = spla.cg(treadle.Matrix(A), B, rtol=1e-9, M=inverse, callback=seen.append)
        assert residual(A, x, B) <= 1e-8
        return len(seen)

    solver = treadle.Solver(A, method="cg", preconditioner=name, rtol=1e-9)
    assert iterations(solver.preconditioner) == pytest.approx(solver.solve(B).iterations, abs=2)


def test_the_preconditioner_of_a_saddle_point_serves_a_flexible_method():
    constraints = sp.eye_array(100, 400) - sp.eye_array(100, 400, k=150)
    a, b = sp.block_array([[A, constraints.T], [constraints, None]]).tocsr(), dense(500)
    inverse = treadle.Solver(a, preconditioner="schur").preconditioner
    assert residual(a, spla.gcrotmk(a, b, rtol=1e-9, maxiter=10, M=inverse)[0], b) <= 1e-8


@pytest.mark.parametrize("method", ["cholesky", "lu"])
@pytest.mark.parametrize("dtype", SCALARS)
def test_factors_precondition_exactly_and_follow_updates(method, dtype):
    solver = treadle.Solver(A.astype(dtype), method=method)
    inverse, x = solver.preconditioner, dense((400, 2), complex)
    np.testing.assert_allclose(inverse @ (A @ x), x, atol=1e-4)
    solver.update(1e9 * A.astype(dtype))
    np.testing.assert_allclose(inverse @ (A @ x[:, 0]) * 1e9, x[:, 0], atol=1e-4)


def test_results_are_the_same_at_any_thread_count():
    a, b = laplacian(30, 3), dense(27_000)
    one, three = (dataclasses.asdict(treadle.solve(a, b, threads=count)) for count in (1, 3))
    for step in (*one["choices"], *three["choices"]):
        assert step.pop("seconds") > 0
    np.testing.assert_equal(one, three)


def test_real_matrices_are_solved():
    for row in collection("matrices"):
        if row["file"].startswith(("bcsstk16", "1138_bus", "add32", "young1c")):
            a = treadle.read(row["path"])
            b = a @ np.ones(a.shape[1])
            assert residual(a, treadle.solve(a, b).x, b) <= 1e-8, row["file"]


def test_counts_may_be_written_as_floats():
    a = sp.eye_array(3)
    assert treadle.Solver(a, max_memory=8e9, max_iterations=1e3).solve(np.ones(3)).converged
    with pytest.raises(TypeError, match="max_iterations must be a whole number"):
        treadle.Solver(a, max_iterations=1.5)
