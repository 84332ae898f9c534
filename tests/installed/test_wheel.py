"""What only a wheel can get wrong: the libraries that it brings. bare_root.sh runs this."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from functools import partial
from importlib import import_module, metadata
from pathlib import Path

import pytest
import treadle

MARKET = b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 3\n2 1 4\n"
MEMBER = "größe.mtx"


def zstd(data: bytes) -> bytes:
    return bytes(import_module("zstandard").compress(data))


def as_zip(method: int, data: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr(MEMBER, data)
    return packed.getvalue()


def as_tar(compress: Callable[[bytes], bytes], data: bytes) -> bytes:
    packed, member = io.BytesIO(), tarfile.TarInfo(MEMBER)
    member.size = len(data)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return compress(packed.getvalue())


PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd,
}
PACKERS |= {f"tar.{name}": partial(as_tar, compress) for name, compress in PACKERS.items()}
PACKERS["tar"] = partial(as_tar, bytes)
for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA:
    PACKERS[f"{method}.zip"] = partial(as_zip, method)


@pytest.mark.parametrize("kind", PACKERS)
def test_reads_each_archive(kind: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", "")  # libarchive would run a program for a filter that it lacks
    path = tmp_path / f"a.{kind}"
    path.write_bytes(PACKERS[kind](MARKET))
    assert treadle.read(path).toarray().tolist() == [[3, 0], [4, 0]]


@pytest.mark.parametrize("modules", ["treadle", "treadle, sklearn", "sklearn, treadle"])
@pytest.mark.parametrize(
    ("variable", "limit", "threads"), [(1, None, 1), (2, None, 2), (2, 1, 1), (1, 2, 2)]
)
def test_thread_limits(modules: str, variable: int, limit: int | None, threads: int) -> None:
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one processor gets no threads")
    program = f"""
import {modules}, numpy, os, threadpoolctl
before = len(os.listdir("/proc/self/task"))
with threadpoolctl.threadpool_limits({limit}, "openmp"):
    treadle.cumsum(numpy.ones(1 << 22))
print(1 + len(os.listdir("/proc/self/task")) - before)
print(sum(pool["prefix"] == "libgomp" for pool in threadpoolctl.threadpool_info()))
"""
    settings = os.environ | {"OMP_NUM_THREADS": str(variable)}
    said = subprocess.check_output([sys.executable, "-c", program], env=settings, text=True)
    assert said.split() == [str(threads), str(len(modules.split()))]


def test_has_the_licence_of_all_that_it_bundles() -> None:
    files = metadata.files("treadle") or []
    shared = {file.name.split("-")[0] for file in files if file.parts[0] == "treadle.libs"}
    assert shared == {"libgomp", "libmetis"}
    licensed = {file.parent.name for file in files if "bundled" in file.parts and file.size}
    assert licensed >= {
        *("AMD", "CAMD", "COLAMD", "metis", "highway", "fmt", "fast_float", "nlohmann_json"),
        *("libarchive", "bzip2", "liblzma", "zlib", "zstd", "gcc", "nanobind", "robin_map"),
    }
