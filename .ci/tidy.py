"""Runs clang-tidy on those of the given files that the build compiles.

usage: tidy.py BUILD_FOLDER FILE...

Nearly all of clang-tidy's time goes into the system headers, again for each file. So the files of
one folder are first checked joined into one. Only if that fails are they checked one by one, which
gives findings their true place, and clears files whose private names merely clash.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Batch:
    flags: tuple[str, ...]
    files: list[Path]


def batches(build: Path, wanted: set[Path]) -> list[Batch]:
    """Files that share a folder and compiler flags, the longest batch first."""
    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file in wanted:
            words = shlex.split(entry["command"])
            groups[file.parent, tuple(words[1 : words.index("-o")])].append(file)
    found = [Batch((*flags, f"-I{folder}"), files) for (folder, flags), files in groups.items()]
    return sorted(found, key=lambda batch: -sum(file.stat().st_size for file in batch.files))


def findings(file: Path, flags: tuple[str, ...], *options: str) -> str:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
    result = subprocess.run([*command, file, "--", *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else f"{result.stdout}{result.stderr}{file} failed\n"


def suspects(batch: Batch, joined: Path) -> list[Path]:
    """The files of a batch that still have to be checked alone."""
    if len(batch.files) == 1:
        return batch.files
    joined.write_text("\n".join(file.read_text() for file in batch.files))
    flags = (*batch.flags, "-Wno-macro-redefined")
    text = findings(joined, flags, "--checks=-readability-duplicate-include")
    if not text:
        return []
    first = re.search("error: (.*)", text)
    print(f"Checking {batch.files[0].parent} file by file: {first[1] if first else text}")
    return batch.files


def main() -> int:
    build, *files = (Path(word).resolve() for word in sys.argv[1:])
    work = batches(build, set(files))
    joined = [build / f"tidy-{number}.cpp" for number in range(len(work))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        alone = [
            pool.submit(findings, file, batch.flags)
            for batch, left in zip(work, pool.map(suspects, work, joined), strict=True)
            for file in left
        ]
    report = "".join(check.result() for check in alone)
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
