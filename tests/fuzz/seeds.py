"""Writes the project's small matrices in every format, for the fuzzers to start from.

usage: seeds.py FOLDER
"""

import io
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

CASES = Path(__file__).resolve().parent.parent / "data/cases"

TABLES = (
    "1.5\n-2\n3e2\n4\n",
    "Title\r\n\r\nload (kN);\r\n1.5;\r\n2;\r\n",
    '"","x"\n"a, b",1.5\n"c",2\n',
    "[1, 2.5D+01, nan, 1-2j] # comment",
    "a,b\n1,234.5\n#N/A,2\n",
    "row,col,value\n0,0,4\n1,0,(1-2j)\n0,1,3\n",
    "1.0e+00 2 3 4\n2 1 5 6\n3 3 0 0\n",
    "row_from_1,col_from_1,value\n1,2,3\n",
    "# From\tTo\n0\t1\n1\t2\n2\t1\n",
    "0 1 {'a': {'b': 1}, 'weight': np.float64(2.5)}\n1 2 {}\n",
)
BOEING_BODIES = (
    "CUA 2 2 2 0\n(3I2) (2I2) (1P,4E10.2) (4F5.1)\nFGX 1 0\n 1 2 3\n 1 2\n"
    "  1.00E+00  2.00D+00  3.00E-01  4.00E+00\n  1.0  2.0  3.0  4.0\n",
    "RSE 3 2 4 6\n(3I2) (4I2) (6F4.1) (4F4.1)\nM 1 0\n 1 3 5\n 1 2 2 3\n"
    " 1.0 2.0 3.0 4.0 5.0 6.0\n 1.0 2.0 3.0 4.0\n",
    "RRA 3 2 2 0\n(3I2) (2I2) (2F4.1) (2F4.1)\nM 1 2\n"
    " 1 2 3\n 1 3\n 1.0 2.0\n 1 3\n 1 2\n 5.0 6.0\n",
)


def members(named: dict[str, bytes]) -> bytes:
    """As target.cpp takes an archive."""
    return b"".join(path.encode() + b"\n" + data + b"<end>" for path, data in named.items())


def npy(array: np.typing.ArrayLike) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def petsc(a: scipy.sparse.csr_array, integer: str, value: str) -> Iterator[bytes]:
    def packed(integers: np.typing.ArrayLike, values: np.typing.ArrayLike) -> bytes:
        return np.array(integers, integer).tobytes() + np.array(values, value).tobytes()

    vec = packed([1211214, a.shape[0]], a.diagonal())
    yield vec
    yield packed([1211216, *a.shape, a.nnz, *np.diff(a.indptr), *a.indices], a.data) + vec
    yield packed([1211216, *a.shape, -1], a.toarray()) + vec


def seeds() -> Iterator[bytes]:
    yield from (text.encode() for text in TABLES)
    yield from (f"title\n9 1 1 1 1\n{body}".encode() for body in BOEING_BODIES)
    text = (CASES / "unsorted_ilu.mtx").read_bytes()
    a = scipy.sparse.csr_array(scipy.io.mmread(io.BytesIO(text)))
    yield members({"a/a.mtx": text, "a/a_b.npy": npy(a.diagonal()), "a/a_x.txt": b"1\n"})
    yield members({"b.csv": b"1,2,3,4"})
    for layout in (a, a.tocsc(), a.tocoo(), a.tobsr((2, 2)), a.todia(), a[[0]].reshape(-1)):
        file = io.BytesIO()
        scipy.sparse.save_npz(file, layout, compressed=False)
        yield file.getvalue()
        with zipfile.ZipFile(file) as archive:
            yield members({name: archive.read(name) for name in archive.namelist()})
    for kind in ("<f8", ">f4", "<c16", ">i2", "?"):
        yield npy(a.diagonal().astype(kind))
        yield npy(np.asfortranarray(a.toarray().astype(kind)))
    for integer, value in ((">i4", ">f8"), (">i8", ">f4"), (">i4", ">c16"), (">i4", ">c8")):
        yield from petsc(a, integer, value)


if __name__ == "__main__":
    folder = Path(shutil.copytree(CASES, sys.argv[1], dirs_exist_ok=True))
    for number, seed in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(seed)
