"""Installs conda-forge's micromamba into a folder, with the conda client that PyPI has."""

import asyncio
import sys
from pathlib import Path

import rattler  # type: ignore[import-not-found]


async def install(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1])))
