import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import treadle
from samples import SCALARS, dense, laplacian, shuffled, sparse


def general(dtype=float):
    return (sparse(20, 20, dtype) + 20 * sp.eye_array(20)).astype(dtype)


@pytest.mark.parametrize("dtype", SCALARS)
@pytest.mark.parametrize("trans", "NTH")
@pytest.mark.parametrize("block", [(), (1,), (4,)])
def test_solves_are_those_of_splu(dtype, trans, block):
    a, b = general(dtype), dense((20, *block), dtype)
    expected = spla.splu(a.tocsc()).solve(b, trans)
    factors = treadle.factorize(a)
    for x in factors.solve(b, trans), factors(b, trans=trans):
        np.testing.assert_allclose(x, expected, atol=50 * np.finfo(dtype).eps, strict=True)


@pytest.mark.parametrize("dtype", [float, complex])
def test_determinant_and_inverse(dtype):
    a = general(dtype)[::-1]
    factors, inverse = treadle.factorize(a), np.linalg.inv(a.toarray())
    expected = np.linalg.slogdet(a.toarray())
    assert factors.slogdet().sign == pytest.approx(expected.sign)
    assert factors.slogdet().logabsdet == pytest.approx(expected.logabsdet)
    np.testing.assert_allclose(
        factors.inverse_diagonal(), inverse.diagonal(), atol=1e-15, strict=True
    )
    x = dense(20, complex)
    np.testing.assert_allclose(factors.inverse @ x, inverse @ x)
    np.testing.assert_allclose(factors.inverse.H @ x, inverse.conj().T @ x)
    np.testing.assert_allclose(x @ factors.inverse, x @ inverse)


def test_inertia_counts_the_eigenvalues_that_eigsh_finds_about_a_shift():
    a, shift = laplacian(12), 0.5
    factors = treadle.factorize(a - shift * sp.eye_array(144))
    values = np.linalg.eigvalsh(a.toarray())
    below = np.count_nonzero(values < shift)
    assert (factors.kind, factors.inertia) == ("ldlt", (144 - below, below, 0))
    found = spla.eigsh(a, 1, sigma=shift, OPinv=factors.inverse)[0]
    assert found[0] == pytest.approx(values[np.abs(values - shift).argmin()])


def test_the_inverse_of_a_mass_matrix_serves_eigsh():
    a, mass = laplacian(8), sp.diags_array(np.linspace(1, 2, 64))
    expected = spla.eigsh(a, 2, mass.tocsc())[0]
    for held in treadle.factorize(mass), treadle.Cholesky(mass), treadle.Solver(mass):
        np.testing.assert_allclose(spla.eigsh(a, 2, mass, Minv=held.inverse)[0], expected)


def test_the_inverse_follows_updates():
    factors, x = treadle.factorize(laplacian(5)), dense(25)
    inverse = factors.inverse
    for other in shuffled(3 * laplacian(5)), sp.triu(laplacian(5)):
        factors.update(other)
        np.testing.assert_allclose(inverse @ (other @ x), x, atol=1e-13)
    assert (factors.kind, repr(factors)) == ("lu", "<Factorization of a 25x25 float64 matrix>")


def test_a_singular_matrix_names_a_row_when_it_is_solved_with():
    factors = treadle.factorize(sp.diags_array([2.0, 0.0, -1.0]))
    assert (factors.inertia.zero, factors.slogdet()) == (1, (0, -np.inf))
    with pytest.raises(np.linalg.LinAlgError, match=r"row 1 \(counted from 0\)") as caught:
        factors(np.ones(3))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.row) == (treadle.SingularMatrix, 1)


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda: treadle.factorize(sparse(3, 4)), ValueError, "square"),
        (lambda: treadle.factorize(general(), kind="qr"), ValueError, "not one of: auto"),
        (lambda: treadle.factorize(general(), kind="ldlt"), ValueError, "not symmetric"),
        (lambda: treadle.factorize(general(), max_memory=10), ValueError, "does not fit"),
        (lambda: treadle.factorize(general()).inertia, ValueError, "Hermitian"),
        (lambda: treadle.factorize(general())(np.ones(3)), ValueError, "b has shape"),
        (lambda: treadle.factorize(general())(np.ones(20), "X"), ValueError, "trans"),
        (lambda: treadle.factorize(general("f"))(np.ones(20)), TypeError, "would lose"),
    ],
)
def test_misuse_is_explained(misuse, error, words):
    with pytest.raises(error, match=words):
        misuse()
