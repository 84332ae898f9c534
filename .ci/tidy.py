"""Runs clang-tidy on those of the given files that the build compiles.

usage: tidy.py BUILD_FOLDER FILE...

Much of clang-tidy's time goes into parsing the system headers, again for each file. So the files of
one layer are checked joined into one, and one by one only if their private names clash.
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
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The analyser chases pointers through gigabytes, and is a tenth faster with these.
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


@dataclass(frozen=True)
class Batch:
    flags: tuple[str, ...]
    files: list[Path]


def layer_of(file: Path) -> Path:
    """Such as src/io, tests/io, apps/treadle or bench."""
    top, below, *_ = file.relative_to(ROOT).parts
    return ROOT / top / below if top in ("src", "tests", "apps", "python") else ROOT / top


def sources_of(compiled: Path) -> set[Path]:
    """The file itself, or those that a unity build has gathered in it."""
    if compiled.parent.name != "Unity":
        return {compiled.resolve()}
    return {Path(name).resolve() for name in re.findall('#include "(.*)"', compiled.read_text())}


def size_of(files: set[Path]) -> int:
    return sum(file.stat().st_size for file in files)


@cache
def own_headers(compiler: str) -> str:
    """The folder of those that come with it, such as omp.h."""
    return subprocess.check_output([compiler, "-print-file-name=include"], text=True).strip()


def batches(build: Path, wanted: set[Path]) -> list[Batch]:
    """Files that share a layer and compiler flags, the longest batch first. No file is in two."""
    groups: dict[tuple[Path, tuple[str, ...]], set[Path]] = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if Path(words[0]).name == "nvcc":
            continue  # these files are read as they are built for the emulator
        flags = (*words[1 : words.index("-o")], "-idirafter", own_headers(words[0]))
        for file in sources_of(Path(entry["file"])) & wanted:
            groups[layer_of(file), flags].add(file)
    found: list[Batch] = []
    seen: set[Path] = set()
    for (layer, flags), files in sorted(groups.items(), key=lambda group: -size_of(group[1])):
        if files - seen:
            found.append(Batch((*flags, f"-I{layer}"), sorted(files - seen)))
        seen |= files
    return found


def findings(file: Path, flags: tuple[str, ...], skipped: list[str]) -> str:
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    command.append("--checks=" + ",".join(f"-{name}" for name in skipped))
    if file.suffix == ".cu":
        flags = ("-xc++", *flags)
    result = subprocess.run(
        [*command, file, "--", *flags], capture_output=True, text=True, env=os.environ | HUGE_PAGES
    )
    return "" if result.returncode == 0 else f"{result.stdout}{result.stderr}{file} failed\n"


def in_place(report: str, joined: Path, files: list[Path]) -> str:
    """The report on a joined file, with each line number turned into its own file's."""
    places = [
        f"{file}:{line + 1}" for file in files for line in range(file.read_text().count("\n"))
    ]
    return re.sub(rf"{re.escape(str(joined))}:(\d+)", lambda at: places[int(at[1]) - 1], report)


def is_test(file: Path) -> bool:
    return file.relative_to(ROOT).parts[0] == "tests"


def is_program(file: Path) -> bool:
    """A test may hold a C program in a string."""
    return not is_test(file) and "\nint main(" in file.read_text()


def check(batch: Batch, joined: Path) -> str:
    # Each assertion doubles the paths of a test, and the sanitizers watch the one that it takes.
    skipped = ["clang-analyzer-*"] if is_test(batch.files[0]) else []
    if len(batch.files) > 1 and sum(map(is_program, batch.files)) <= 1:
        joined.write_text("".join(file.read_text() for file in batch.files))
        flags = (*batch.flags, "-Wno-macro-redefined")
        report = findings(joined, flags, [*skipped, "readability-duplicate-include"])
        clash = re.search(r"error: (.*) \[clang-diagnostic-error", report)
        if not clash:
            return in_place(report, joined, batch.files)
        print(f"Checking {layer_of(batch.files[0])} file by file: {clash[1]}", flush=True)
    return "".join(findings(file, batch.flags, skipped) for file in batch.files)


def main() -> int:
    build, *files = (Path(word).resolve() for word in sys.argv[1:])
    work = batches(build, set(files))
    joined = [build / f"tidy-{number}.cpp" for number in range(len(work))]
    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for report in pool.map(check, work, joined):
            print(report, end="", flush=True)
            failed |= bool(report)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
