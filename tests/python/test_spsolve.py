import itertools
import warnings

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from samples import SCALARS, dense, laplacian, residual, shuffled, sparse


def regular(dtype=float):
    return (sparse(12, 12, dtype) + 20 * sp.eye_array(12)).astype(dtype)


def assert_like_scipy(a, b):
    found = treadle.spsolve(a, b)
    with warnings.catch_warnings(action="ignore", category=sp.SparseEfficiencyWarning):
        expected = spla.spsolve(a, b)
    assert type(found) is type(expected)
    if sp.issparse(found):
        found, expected = found.toarray(), expected.toarray()
    np.testing.assert_allclose(found, expected, atol=50 * np.finfo(found.dtype).eps, strict=True)


@pytest.mark.parametrize(
    ("held", "given"), list(itertools.product([*SCALARS, np.int8, int], repeat=2))
)
def test_types_are_scipys(held, given):
    for shape in 12, (12, 3):
        assert_like_scipy(regular(held), dense(shape, given))


@pytest.mark.parametrize(
    "form", [sp.csr_array, sp.csc_matrix, sp.coo_matrix, sp.lil_array, sp.csr_array.toarray]
)
def test_forms_are_scipys(form):
    block = dense((12, 3))
    for b in (
        *(block, block[:, 0], block[:, :1], block.tolist(), np.array(block).view(np.matrix)),
        *(sp.csc_array(block), sp.csr_matrix(1j * block), sp.csc_array(block[:, :1])),
    ):
        assert_like_scipy(form(regular()), b)


def test_scipys_keywords_are_accepted_and_nothing_is_changed():
    a, b = shuffled(regular()), dense(12)
    columns = a.indices.copy()
    x = treadle.spsolve(A=a, b=b, permc_spec="NATURAL", use_umfpack=False)
    assert residual(a, x, b) < 1e-14
    np.testing.assert_array_equal(a.indices, columns)


def test_empty_systems():
    assert treadle.spsolve(sp.csr_array((0, 0)), np.zeros(0)).shape == (0,)
    assert treadle.spsolve(regular(), np.zeros((12, 0))).shape == (12, 0)
    assert treadle.spsolve(regular(), sp.csc_array((12, 0))).shape == (12, 0)


def test_a_sparse_inverse_stays_sparse():
    a = sp.block_diag([regular()] * 100, format="csc")
    inverse = treadle.spsolve(a, sp.eye_array(1200))
    assert inverse.nnz <= 100 * 12**2
    assert abs(a @ inverse - sp.eye_array(1200)).max() < 1e-14


def test_a_large_block_is_iterated_on():
    a, b = laplacian(30, 3), dense((27_000, 2))
    assert residual(a, treadle.spsolve(a, b), b) < 1e-10


@pytest.mark.parametrize(
    "rows",
    [[[1, 1], [1, 1]], [[1, -1], [-1, 1]], [[1, 0], [0, 0]], [[0, 1], [0, 0]], [[0, 0], [0, 0]]],
)
@pytest.mark.parametrize("b", [[1, 0], [1, 1], [1, -1], [0, 0], np.eye(2)])
def test_a_singular_matrix_raises_whatever_b_is(rows, b):
    with pytest.raises(treadle.SingularMatrix, match="singular"):
        treadle.spsolve(sp.csr_array(rows), b)


@pytest.mark.parametrize("side", [10, 100])
def test_a_neumann_problem_is_solved_as_scipy_solves_it(side):
    links = sp.triu(laplacian(side), 1).tocoo()
    links.data = np.random.default_rng(0).uniform(1, 2, links.nnz)
    a = sp.csgraph.laplacian(links + links.T).tocsr()
    b = a @ dense(side**2)
    assert residual(a, treadle.spsolve(a, b), b) < 1e-11
    with pytest.raises(treadle.SingularMatrix, match="inconsistent"):
        treadle.spsolve(a, b + 1)


def test_an_unused_node_of_a_large_mesh_raises():
    a = sp.block_diag([laplacian(30, 3), sp.csr_array((1, 1))], format="csr")
    with pytest.raises(treadle.SingularMatrix):
        treadle.spsolve(a, a @ np.ones(27_001))


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (sparse(3, 4), np.ones(3), "must be square"),
        (regular(), np.ones(3), "b has shape"),
        (regular(), np.full(12, np.nan), "b holds NaN at row 0"),
        (np.inf * regular(), np.ones((12, 9)), "infinity at row 0"),
    ],
)
def test_misuse_is_explained(a, b, words):
    with pytest.raises(ValueError, match=words):
        treadle.spsolve(a, b)


def test_a_nan_is_named_where_the_caller_put_it():
    b = sp.csc_array(([np.nan], ([7], [900])), shape=(2500, 1000))
    with pytest.raises(ValueError, match="row 7, column 900"):
        treadle.spsolve(sp.eye_array(2500), b)
    a = np.eye(5)
    a[3, 4] = np.nan
    with pytest.raises(ValueError, match="row 3, column 4"):
        treadle.solve(sp.csr_array(a), np.ones(5), trans="T")
