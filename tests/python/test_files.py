import errno
import gc
import resource

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
import treadle
from samples import SCALARS, assert_same, collection, dense, sparse


def in_double(array):
    return array.astype(np.promote_types(array.dtype, np.float64))


@pytest.mark.parametrize("ending", [".mtx", ".mtx.gz", ".npz", ".petsc", ".csv"])
@pytest.mark.parametrize("dtype", [*SCALARS, int])
def test_sparse_matrices_come_back(tmp_path, ending, dtype):
    a, path = sparse(9, 7, dtype), tmp_path / f"a{ending}"
    treadle.write(path, a.tocoo())
    back = treadle.read(str(path))
    assert (type(back), back.indices.dtype) == (sp.csr_array, np.int32)
    assert_same(back.toarray(), in_double(a.toarray()))


@pytest.mark.parametrize("ending", [".mtx", ".npy", ".txt", ".txt.gz", ".csv"])
@pytest.mark.parametrize("shape", [(6,), (6, 3)])
@pytest.mark.parametrize("dtype", [np.float64, np.complex64, int])
def test_dense_arrays_come_back(tmp_path, ending, shape, dtype):
    a, path = dense(shape, dtype), tmp_path / f"a{ending}"
    treadle.write(path, a)
    assert_same(treadle.read(path), in_double(a))


def test_scipy_and_treadle_read_each_other(tmp_path):
    a = sparse(9, 7) / 3
    treadle.write(tmp_path / "ours.mtx", treadle.Matrix(a))
    treadle.write(tmp_path / "ours.npz", a)
    sp.save_npz(tmp_path / "theirs.npz", a.tocsc())
    assert_same(scipy.io.mmread(tmp_path / "ours.mtx", spmatrix=False).toarray(), a.toarray())
    assert_same(sp.load_npz(tmp_path / "ours.npz").toarray(), a.toarray())
    assert_same(treadle.read(tmp_path / "theirs.npz").toarray(), a.toarray())


def test_what_is_read_may_be_changed_and_outlives_its_matrix(tmp_path):
    treadle.write(tmp_path / "a.mtx", sp.eye_array(1000) / 3, digits=2)
    values = treadle.read(tmp_path / "a.mtx").data
    gc.collect()
    values *= 2
    assert_same(values, np.full(1000, 0.66))


def test_the_type_of_a_petsc_file_can_be_named(tmp_path):
    path, values = tmp_path / "v.petsc", np.array([1.5, 2.5, 3.5])
    treadle.write(path, values)
    assert_same(treadle.read(path, petsc_values="float64"), values)
    assert treadle.read(path, petsc_values="complex64").dtype == np.complex128


def test_an_empty_matrix(tmp_path):
    treadle.write(tmp_path / "a.mtx", sp.csr_array((0, 4)))
    assert treadle.read(tmp_path / "a.mtx").shape == (0, 4)


def test_faults_are_named(tmp_path):
    path = tmp_path / "a.mtx"
    with pytest.raises(FileNotFoundError):
        treadle.read(path)
    with pytest.raises(FileNotFoundError):
        treadle.write(tmp_path / "absent/a.mtx", [1])
    with pytest.raises(ValueError, match=r"\.mtx"):
        treadle.write(tmp_path / "a.xls", [1])
    with pytest.raises(ValueError, match="shape"):
        treadle.write(path, np.ones((2, 2, 2)))
    assert not any(tmp_path.iterdir())

    odd = tmp_path / "not-utf-8-\udcff.mtx"
    odd.write_bytes(b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 \xfe\n")
    with pytest.raises(ValueError, match=r"not-utf-8-\\xff.*3"):
        treadle.read(odd)


def test_a_full_disk_is_an_os_error():
    with pytest.raises(OSError, match="No space left") as caught:
        treadle.write("/dev/full", [1.0])
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, "/dev/full")


@pytest.mark.parametrize("ending", [".mtx", ".npz", ".csv.gz"])
def test_a_write_that_fails_leaves_the_old_file(tmp_path, ending):
    path = tmp_path / f"not-utf-8-\udcff{ending}"
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large") as caught:
            treadle.write(path, sp.eye_array(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (caught.value.errno, caught.value.filename) == (errno.EFBIG, str(path))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_other_faults_of_the_system_have_their_types(tmp_path):
    with pytest.raises(IsADirectoryError) as caught:
        treadle.read(tmp_path)
    assert caught.value.filename == str(tmp_path)
    with pytest.raises(IsADirectoryError):
        treadle.write(tmp_path, [1])
    with pytest.raises(OSError, match="Input/output error"):
        treadle.read("/proc/self/mem")


def test_a_table_in_doubt_needs_its_kind_named(tmp_path):
    path = tmp_path / "a.txt"
    np.savetxt(path, [[1, 1, 4], [2, 1, 5], [2, 2, 6]])
    with pytest.raises(ValueError, match="or table: coordinates"):
        treadle.read(path)
    assert treadle.read(path, table="dense").tolist() == [[1, 1, 4], [2, 1, 5], [2, 2, 6]]
    a = treadle.read(path, table="coordinates", index_base=1, table_symmetry="symmetric")
    assert a.toarray().tolist() == [[4, 5], [5, 6]]
    assert treadle.read(path, table="directed-edges", index_base=0).shape == (3, 3)
    with pytest.raises(ValueError, match="index_base: '2' is not one of"):
        treadle.read(path, index_base=2)


def test_a_matlab_file_is_left_to_scipy(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"A": sp.eye_array(2)})
    with pytest.raises(ValueError, match=r"scipy\.io\.loadmat"):
        treadle.read(tmp_path / "a.mat")


def test_a_petsc_triangle_needs_its_symmetry_named(tmp_path):
    path = tmp_path / "upper.petsc"
    treadle.write(path, scipy.sparse.csr_array([[2.0, -1.0], [0.0, 3.0]]))
    with pytest.raises(ValueError, match="MATSBAIJ"):
        treadle.read(path)
    assert treadle.read(path, petsc_symmetry="symmetric")[1, 0] == -1
    assert treadle.read(path, petsc_symmetry="general")[1, 0] == 0


def test_a_cell_that_looks_like_a_comment_is_refused(tmp_path):
    path = tmp_path / "narrow.txt"
    path.write_text("1\n####\n5\n")
    with pytest.raises(ValueError, match="line 2: '####' is not a number"):
        treadle.read(path)


def test_integers_are_not_rounded_on_their_way_to_a_file(tmp_path):
    path = tmp_path / "a.mtx"
    for a in ([1, -(2**53) - 1], scipy.sparse.csr_array([[2**63 - 1]])):
        with pytest.raises(ValueError, match="float64 would round"):
            treadle.write(path, a)
    treadle.write(path, [1, -(2**63)])
    assert treadle.read(path).tolist() == [1, -(2**63)]


def test_a_harmless_breach_is_a_warning(tmp_path):
    path = tmp_path / "a.mtx"
    path.write_text("%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n1 2 5\n")
    with pytest.warns(UserWarning, match="diagonal"):
        assert treadle.read(path)[1, 0] == 5


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_real_files_have_their_sizes():
    for row in collection("matrices"):
        a = treadle.read(row["path"])
        assert (*a.shape, a.nnz) == tuple(int(row[key]) for key in ("rows", "cols", "nonzeros"))
