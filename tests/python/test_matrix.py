import copy
import itertools
import pickle
import tracemalloc

import numpy as np
import pytest
import scipy
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from numpy.lib import NumpyVersion
from samples import SCALARS, assert_same, dense, disguises, laplacian, residual, shuffled, sparse

FORMATS = ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"]


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("format", FORMATS)
def test_takes_every_format(format, kind):
    a, x = sparse(12, 9), dense(9)
    assert_same(treadle.Matrix(getattr(sp, f"{format}_{kind}")(a)) @ x, a @ x)


@pytest.mark.parametrize("format", ["csr", "csc"])
def test_takes_indices_of_any_width(format):
    a, x = sparse(12, 9).asformat(format), dense(9)
    expected = a @ x
    for offsets, indices in itertools.product([np.int16, np.int32, np.int64, np.uint32], repeat=2):
        a.indptr, a.indices = a.indptr.astype(offsets), a.indices.astype(indices)
        assert_same(treadle.Matrix(a) @ x, expected)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64])
def test_integers_and_booleans_become_doubles(dtype):
    a = abs(sparse(5, 7)).astype(dtype)
    matrix = treadle.Matrix(a)
    assert matrix.dtype == np.float64
    assert_same(matrix @ np.arange(7), a.astype(float) @ np.arange(7))


def test_sums_repeats_and_leaves_its_input_alone():
    a = sp.csr_array(([1.0, 2.0, 4.0, 0.0], [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    a.data, a.indices = np.append(a.data, 9.0), np.append(a.indices, 99)  # spare room
    before = copy.deepcopy((a.data, a.indices))
    matrix = treadle.Matrix(a)
    np.testing.assert_equal((a.data, a.indices), before)
    a.data[:] = np.nan
    assert_same(matrix.tocsr().toarray(), np.array([[2.0, 5.0], [0.0, 0.0]]))
    assert matrix.nnz == 3


@pytest.mark.parametrize("held", SCALARS)
@pytest.mark.parametrize("given", [*SCALARS, np.float16, np.int8, np.int64, bool])
def test_products_have_numpys_values_and_type(held, given):
    a = sparse(11, 7, held)
    matrix, full = treadle.Matrix(a), a.toarray()
    views = [(matrix, full), (matrix.T, full.T), (matrix.H, full.conj().T)]
    views += [(matrix.T.H, full.conj()), (matrix.H.H, full)]
    for (view, expected), block in itertools.product(views, [(), (0,), (1,), (3,)]):
        x, y = dense((view.shape[1], *block), given), dense((*block, view.shape[0]), given)
        assert_same(view @ x, expected @ x)
        assert_same(y @ view, y @ expected)
        assert_same(view.tocsr().toarray(), expected)


def test_a_single_precision_matrix_keeps_the_digits_of_a_double_precision_vector():
    a, x = sparse(30, 30, np.float32), np.random.default_rng(0).random(30)
    matrix = treadle.Matrix(a)
    np.testing.assert_allclose(matrix @ x, a @ x, atol=1e-13)
    matrix.update(2 * a)
    np.testing.assert_allclose(matrix @ x, 2 * a @ x, atol=1e-13)


@pytest.mark.parametrize("dtype", SCALARS)
@pytest.mark.parametrize("block", [(), (3,)])
def test_arrays_may_lie_in_memory_in_any_way(dtype, block):
    a, x, y = sparse(9, 6, dtype), dense((6, *block), dtype), dense((9, *block), dtype)
    matrix = treadle.Matrix(a)
    for case, disguised in disguises(x).items():
        assert_same(matrix @ disguised, a @ x, case)
    for case, out in disguises(y).items():
        if case != "read-only":
            assert matrix.multiply(x, out=out, alpha=2, beta=-3) is out
            np.testing.assert_array_equal(out, 2 * a @ x - 3 * y, case)
    for case, values in disguises(a.data).items():
        a.data = values
        assert_same(treadle.Matrix(a) @ x, matrix @ x, case)


@pytest.mark.parametrize("shape", [(5000, 3), (257, 300), (20, 700)])
def test_a_block_keeps_its_order_or_is_transposed_to_suit_out(shape):
    a, x = sparse(5, shape[0]), dense(shape, np.complex128)
    matrix = treadle.Matrix(a)
    assert_same(matrix @ x, a @ x)
    for order, other in "CF", "FC":
        block, out = x.real.copy(order), np.empty((5, shape[1]), order=other)
        for y in matrix @ block, matrix.multiply(block):
            assert y.flags[order]
            assert_same(y, a @ block)
        assert_same(matrix.multiply(block, out=out), a @ block)


def test_contiguous_arrays_are_not_copied():
    matrix = treadle.Matrix(laplacian(200))
    for x in dense(40_000), dense((40_000, 2)), np.asfortranarray(dense((40_000, 2))):
        x.flags.writeable = False
        y = np.empty_like(x)
        tracemalloc.start()
        matrix.multiply(x, out=y)
        assert tracemalloc.get_traced_memory()[1] < 0.1 * x.nbytes
        y = matrix @ x
        assert tracemalloc.get_traced_memory()[1] < 1.1 * x.nbytes
        tracemalloc.stop()


def test_out_may_overlap_x():
    a, both = sparse(8, 8), dense(9)
    for x, out in (both[:8], both[:8]), (both[:8], both[1:]):
        expected = a @ x
        assert_same(treadle.Matrix(a).multiply(x, out=out), expected)


def test_factors():
    a, x = sparse(8, 8), dense(8)
    matrix = treadle.Matrix(a)
    for out in np.full(8, np.nan), np.full(16, np.nan)[::2]:
        assert_same(matrix.multiply(x, out=out), a @ x)
    assert_same(matrix.multiply(x, alpha=2j), 2j * a @ x)
    assert_same(matrix.multiply(x, out=np.ones(8, complex), beta=1j), a @ x + 1j)
    assert_same(matrix.multiply(x, out=np.ones(8), alpha=np.float32(2)), 2 * a @ x)
    assert_same(matrix.multiply(x, out=np.ones(8), alpha=np.int64(2), beta=True), 2 * a @ x + 1)
    with pytest.raises(TypeError, match="complex"):
        matrix.multiply(x, out=np.ones(8), alpha=1j)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)])
def test_matrices_without_entries(shape):
    matrix = treadle.Matrix(sp.csr_array(shape))
    assert_same(matrix @ np.ones(shape[1]), np.zeros(shape[0]))
    assert_same(matrix @ np.ones((shape[1], 2), complex), np.zeros((shape[0], 2), complex))
    assert_same(matrix.tocsr().toarray(), np.zeros(shape))


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda a: a @ np.ones(4), ValueError, r"shape \(4,\), not \(3,\)"),
        (lambda a: np.ones(3) @ a, ValueError, r"shape \(3,\), not \(4,\)"),
        (lambda a: a @ np.ones((3, 1, 1)), ValueError, "shape"),
        (lambda a: a @ 2.0, ValueError, "shape"),
        (lambda a: a @ ["a", "b", "c"], TypeError, "must hold numbers"),
        (lambda a: a @ np.ones(3, np.longdouble), TypeError, "single or double"),
        (lambda a: a @ np.ma.ones(3), TypeError, "masked"),
        (lambda a: a @ sp.eye_array(3), TypeError, "must be dense"),
        (lambda a: a.multiply(np.ones(3), out=np.ones(3)), ValueError, "out has shape"),
        (lambda a: a.multiply(np.ones(3), out=[0.0] * 4), TypeError, "NumPy array"),
        (lambda a: a.multiply(np.ones(3), out=np.ones(4, int)), TypeError, "int64"),
        (lambda a: a.multiply(np.ones(3), out=np.broadcast_to(0.0, 4)), ValueError, "read-only"),
        (lambda a: a.multiply(np.ones(3), beta=1), ValueError, "beta needs out"),
        (lambda a: a.update(sparse(3, 4)), ValueError, "keep the shape"),
        (lambda a: a.update(sparse(4, 3, complex)), TypeError, "would lose"),
        (lambda a: a.update(a.tocsr().data), TypeError, "sparse array or matrix"),
        (lambda a: treadle.Matrix(np.eye(2)), TypeError, "converts a dense one"),
        (lambda a: treadle.Matrix(sp.coo_array(np.ones(3))), ValueError, "two dimensions"),
        (lambda a: treadle.Matrix(a, threads=-1), ValueError, "threads must be"),
        (lambda a: treadle.Matrix(sp.coo_array((1, 2**31))), ValueError, "index limit"),
    ],
)
def test_misuse_is_explained(misuse, error, words):
    a = sparse(4, 3)
    matrix = treadle.Matrix(a)
    with pytest.raises(error, match=words):
        misuse(matrix)
    assert_same(matrix.tocsr().toarray(), a.toarray())


def test_update_goes_by_the_pattern_and_not_by_the_order_of_data():
    a, x = shuffled(laplacian(20)), dense(400)
    matrix = treadle.Matrix(a)
    transpose = matrix.T
    a.data[:] = dense(a.nnz)
    a.sort_indices()
    moved = sp.csr_array((a.data, (a.indices + 7) % 400, a.indptr), shape=a.shape)
    for other in a, shuffled(a), a.tocsc(), moved, sparse(400, 400, int):
        matrix.update(other)
        assert_same(matrix @ x, other @ x)
        assert_same(transpose @ x, other.T @ x)


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_updating_a_view_updates_the_matrix(format):
    matrix, other = treadle.Matrix(sparse(5, 3, complex)), sparse(3, 5, complex, seed=9)
    matrix.H.update(other.asformat(format))
    assert_same(matrix.tocsr().toarray(), other.toarray().conj().T)


def test_is_an_operator_for_scipy():
    a, b = laplacian(12), dense(144)
    matrix = treadle.Matrix(a)
    for method in spla.cg, spla.gmres, spla.bicg, spla.qmr, spla.lgmres:
        assert residual(a, method(matrix, b, rtol=1e-10)[0], b) < 1e-9, method
    assert residual(a, spla.lsqr(matrix, b, atol=1e-12, btol=1e-12, iter_lim=999)[0], b) < 1e-9
    largest = pytest.approx(4 + 4 * np.cos(np.pi / 13))
    assert spla.eigsh(matrix, 1, v0=b)[0][0] == largest
    assert spla.svds(matrix, 1, v0=b)[1][0] == largest
    assert spla.lobpcg(matrix, dense((144, 1)), maxiter=200)[0][0] == largest
    np.testing.assert_allclose(
        spla.expm_multiply(-matrix, b, traceA=-a.trace()), spla.expm_multiply(-a, b), atol=1e-12
    )
    assert_same((2 * matrix + matrix.T @ matrix) @ b, 2 * a @ b + a.T @ (a @ b))


@pytest.mark.skipif(NumpyVersion(scipy.__version__) < "1.18.0", reason="batches came with 1.18")
def test_matvec_takes_a_batch_of_rows():
    a = sparse(5, 5, complex) + 20 * sp.eye_array(5)
    matrix, inverse = treadle.Matrix(a), treadle.Solver(a, method="lu").preconditioner
    for x in dense((5, 5), complex), dense((2, 3, 5), complex):
        assert_same(matrix.matvec(x), x @ a.toarray().T)
        assert_same(matrix.rmatvec(x), x @ a.toarray().conj())
        np.testing.assert_allclose(inverse.matvec(matrix.matvec(x)), x, atol=1e-12)


def test_survives_pickling_and_describes_itself():
    a = sparse(6, 4, np.complex64)
    matrix = pickle.loads(pickle.dumps(treadle.Matrix(a).H))
    assert_same(matrix.tocsr().toarray(), a.toarray().conj().T)
    stencil = laplacian(100)
    assert "diagonals" in treadle.Matrix(stencil).explain()
    assert 0 < treadle.Matrix(stencil).nbytes < stencil.data.nbytes
