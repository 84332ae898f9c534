import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import treadle
from samples import SCALARS, assert_same, dense, disguises, laplacian, shuffled, sparse


def definite(dtype):
    root = sparse(30, 30, dtype)
    return (root @ root.conj().T + 100 * sp.eye_array(30)).astype(dtype)


@pytest.mark.parametrize("dtype", SCALARS)
@pytest.mark.parametrize("block", [(), (0,), (1,), (5,)])
def test_solves_vectors_and_blocks(dtype, block):
    a = definite(dtype)
    factor = treadle.Cholesky(a)
    for given in dtype, np.promote_types(dtype, np.complex64):
        x = dense((30, *block), given)
        found = factor.solve(a @ x)
        np.testing.assert_allclose(found, x, atol=500 * np.finfo(dtype).eps, strict=True)


@pytest.mark.parametrize("dtype", [float, complex])
def test_half_solves_make_the_inverse(dtype):
    a = definite(dtype)
    factor, identity = treadle.Cholesky(a), np.eye(30)
    whitening = factor.solve_lower(identity)
    np.testing.assert_allclose(whitening @ a @ whitening.conj().T, identity, atol=1e-13)
    np.testing.assert_allclose(
        factor.solve_upper(whitening), factor.inverse.H @ identity, atol=1e-15
    )


def test_right_hand_sides_may_lie_in_memory_in_any_way():
    factor, b = treadle.Cholesky(definite(float)), dense((30, 3))
    for case, disguised in disguises(b).items():
        assert_same(factor.solve(disguised), factor.solve(b), case)
        np.testing.assert_array_equal(disguised, b)


@pytest.mark.parametrize("ordering", ["auto", "amd", "metis", "least-fill"])
def test_log_determinant(ordering):
    a = laplacian(15)
    expected = np.linalg.slogdet(a.toarray()).logabsdet
    assert treadle.Cholesky(a, ordering=ordering).log_determinant() == pytest.approx(expected)


def test_update_takes_new_values_and_new_patterns():
    a, x = laplacian(6), dense(36)
    factor = treadle.Cholesky(a)
    for other in shuffled(3 * a), a @ a:
        factor.update(other)
        np.testing.assert_allclose(factor.solve(other @ x), x, atol=1e-10)


def test_an_indefinite_matrix_names_its_row_and_leaves_no_factor():
    factor = treadle.Cholesky(sp.eye_array(3))
    with pytest.raises(np.linalg.LinAlgError) as caught:
        factor.update(sp.diags_array([1.0, -1.0, 1.0]))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.row, str(copy)) == (treadle.NotPositiveDefinite, 1, str(caught.value))
    with pytest.raises(ValueError, match="no factor"):
        factor.solve(np.ones(3))


def test_misuse_is_explained():
    a = laplacian(6)
    with pytest.raises(ValueError, match="symmetric"):
        treadle.Cholesky(sp.tril(a))
    with pytest.raises(ValueError, match="not one of: auto"):
        treadle.Cholesky(a, ordering="best")
    with pytest.raises(ValueError, match="factor"):
        treadle.Cholesky(a, max_memory=100)
    with pytest.raises(TypeError, match="would lose"):
        treadle.Cholesky(a.astype(np.float32)).solve(np.ones(36))
