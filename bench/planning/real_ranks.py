"""`treadle multiply` under mpirun: its time against `treadle plan`, and the memory of a rank."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from planning.comparison import Timing, conclude, judged, print_errors
from planning.programs import TREADLE, Way, output_of, plan, scratch_file, treadle

MOST_ERROR = 0.25
MOST_MEMORY_SHARE = 0.40
SECONDS_A_CASE = 0.3
# Packets of an Ethernet's size allow a bucket so small that short messages are limited too.
LIMIT_LOOPBACK = (
    "PATH=$PATH:/usr/sbin:/sbin && ip link set lo up mtu 1500"
    " && tc qdisc add dev lo root tbf rate 1gbit burst 8kb limit 16mb"
)
IN_OWN_NAMESPACE = (
    *("unshare", "--map-root-user", "--net"),
    *("sh", "-c", f'{LIMIT_LOOPBACK} && exec "$@"', "sh"),
)


def has_mpi() -> bool:
    found = bool(shutil.which("mpirun")) and TREADLE.with_name("treadle-mpi").exists()
    if not found:
        print("MPI is absent.")
    return found


def can_limit_loopback() -> bool:
    try:
        refusal = subprocess.run([*IN_OWN_NAMESPACE, "true"], capture_output=True, text=True)
    except OSError as error:
        print(f"The limited loopback is skipped: {error}")
        return False
    if refusal.returncode != 0:
        print(f"The limited loopback is skipped: {refusal.stderr.strip()}")
    return refusal.returncode == 0


def mpirun(ranks: int, transport: str = "vader") -> list[str]:
    return [
        *("mpirun", "-n", str(ranks), "--allow-run-as-root", "--oversubscribe"),
        *("--map-by", "core", "--bind-to", "core:overload-allowed"),
        *("--mca", "pml", "ob1", "--mca", "btl", f"self,{transport}"),
        *("--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo"),
    ]


def time_ways(file: str, machine: Path, launcher: list[str]) -> Iterable[Timing]:
    rows = treadle("info", file)["rows"]
    for way, prediction in plan(file, machine, 2).predictions.items():
        if not is_distinct_on_two(way):
            continue
        repeat = min(max(round(SECONDS_A_CASE / prediction.seconds), 9), 2000)
        options = ("--layout", way.layout, "--exchange", way.exchange, "--repeat", repeat)
        found = treadle("multiply", file, "--threads", 1, *options, launcher=launcher)
        matrix = f"{Path(file).stem}, {rows:,} rows"
        yield Timing(matrix, way, prediction.seconds, found["seconds_per_product"])


def is_distinct_on_two(way: Way) -> bool:
    """Two ranks form no grid, and their ring is an alternation."""
    if way.ranks != 2 or way.layout.endswith("grid") or way.exchange == "ring":
        return False
    return way.exchange == "neighbours" or way.layout == "columns"


def products_over(link: str, launcher: list[str], files: list[str]) -> str:
    machine = scratch_file(f"{link.replace(' ', '-')}.json")
    network = treadle("calibrate", "--threads", 2, "-o", machine, launcher=launcher)["network"]
    print(
        f"\nOver {link}: {1e6 * network['latency']:.3g} us, {network['bandwidth'] / 1e9:.3g} GB/s"
    )
    timings = [timing for file in files for timing in time_ways(file, machine, launcher)]
    print_errors(timings, "matrix", lambda each: each.matrix)
    print_errors(timings, "way", lambda each: each.way.name)
    return conclude(timings, link, MOST_ERROR)


def products(files: list[str]) -> list[str]:
    if not has_mpi():
        return []
    launchers = {"shared memory": mpirun(2)}
    if can_limit_loopback():
        launchers["a limited loopback"] = [*IN_OWN_NAMESPACE, *mpirun(2, "tcp")]
    return [products_over(link, launcher, files) for link, launcher in launchers.items()]


def peak_bytes(ranks: int, *words: object) -> int:
    """Of the rank with the most. One rank runs without MPI, whose own memory would flatter four."""
    peaks = scratch_file("peaks", "")
    launcher = mpirun(ranks) if ranks > 1 else []
    timer = ("time", "--format=%M", "--append", "--output", peaks)
    output_of([*launcher, *timer, TREADLE, *words])
    return 1024 * max(map(int, peaks.read_text().split()))


def memory(files: list[str]) -> list[str]:
    return memory_shares(files, "multiply", "--threads", 1, "--repeat", 5)


def memory_shares(files: list[str], command: str, *options: object) -> list[str]:
    if not has_mpi():
        return []
    if not shutil.which("time"):
        print("GNU time is absent.")
        return []
    print(f"Peak resident MB of `treadle {command}`")
    print(f"{'matrix':<20}  alone  a rank of 4  share")
    shares = []
    for file in files:
        alone, of_four = (peak_bytes(ranks, command, file, *options) for ranks in (1, 4))
        shares.append(of_four / alone)
        print(
            f"{Path(file).name:<20}  {alone / 1e6:5.0f}  {of_four / 1e6:11.0f}  {shares[-1]:5.0%}"
        )
    return [
        f"{command}, peak memory of a rank of 4, over one rank's: up to {max(shares):.0%}; "
        + judged(f"none over {MOST_MEMORY_SHARE:.0%}", max(shares) <= MOST_MEMORY_SHARE)
    ]
