"""Builds driver.cpp for SimGrid, and runs it on a simulated cluster."""

import functools
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from planning.programs import ROOT, output_of, scratch_file

FOLDER = Path(__file__).resolve().parent
LIBRARY = ROOT / "build/release/src/libtreadle.a"
SYSTEM_LIBRARIES = (
    "fmt",
    "hwy",
    "archive",
    "z",
    "metis",
    "amd",
    "colamd",
    "camd",
)
SPAN = "Lm18446744073709551615EE"
WRAPPED_SYMBOLS = (
    "_ZNSt6chrono3_V212steady_clock3nowEv",
    *(
        f"_ZNK7treadle6MatrixI{t}E8multiplyESt4spanIK{t}{SPAN}S2_I{t}{SPAN}"
        f"RKNS_15MultiplyOptionsI{t}EE"
        for t in "df"
    ),
)
SETTINGS = (
    "smpi/wtime:0",
    "smpi/alltoall:bruck",  # of the set-up alone, and with the fewest messages
    "smpi/coll-selector:ompi",
    "network/model:CM02",
    "network/crosstraffic:0",  # acknowledgements would tie all flows together, at a great cost
    "surf/precision:1e-10",
)


def is_installed() -> bool:
    found = all(shutil.which(program) for program in ("smpicxx", "smpirun"))
    if not found:
        print("SimGrid is absent.")
    return found


@functools.cache
def driver() -> Path:
    """With src/mpi, which SimGrid's compiler must build, as one file."""
    program = scratch_file("driver")
    of_ranks = (file for file in ROOT.glob("src/mpi/**/*.cpp") if file.parent.name != "mumps")
    sources = [*sorted(of_ranks), *sorted(FOLDER.glob("*.cpp"))]
    inputs = [*sources, *ROOT.glob("src/**/*.hpp"), *ROOT.glob("include/**/*.hpp"), LIBRARY]
    if program.exists() and all(file.stat().st_mtime < program.stat().st_mtime for file in inputs):
        return program
    print(f"Building {program}", flush=True)
    joined = "".join(f'#include "{file}"\n#undef TREADLE_INSTANTIATE\n' for file in sources)
    output_of(
        [
            *("smpicxx", "-std=c++20", "-O1", "-s", "-fopenmp", "-DSMPI_NO_OVERRIDE_MALLOC"),
            *(f"-I{ROOT / folder}" for folder in ("include", "src")),
            *(scratch_file("driver.cpp", joined), LIBRARY, "-o", program),
            *(f"-l{name}" for name in SYSTEM_LIBRARIES),
            *(f"-Wl,--wrap={symbol}" for symbol in WRAPPED_SYMBOLS),
        ]
    )
    return program


@dataclass(frozen=True)
class Cluster:
    """Hosts of one core, each with its own link to a switch that never blocks."""

    name: str
    latency: float  # from one host to another
    bandwidth: float  # of a link, in bytes a second
    send_overhead: float  # the seconds that starting a message takes from its sender
    speed: float = 2.5e9  # the format planner's cycles, a second
    is_full_duplex: bool = True
    is_timed: bool = False  # all arithmetic takes its time on this host; else only products count

    def run(self, ranks: int, *words: object) -> dict[str, float]:
        platform = f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="host" suffix="" radical="0-{ranks}" speed="{self.speed}f"
           bw="{self.bandwidth}Bps" lat="{self.latency / 2}s"
           sharing_policy="{"SPLITDUPLEX" if self.is_full_duplex else "SHARED"}"/>
</platform>
"""
        hosts = "".join(f"host{rank}\n" for rank in range(ranks))
        settings = (
            *SETTINGS,
            f"smpi/ois:0:{self.send_overhead}:0",
            f"smpi/simulate-computation:{'yes' if self.is_timed else 'no'}",
            f"smpi/host-speed:{self.speed}f",
        )
        command = [
            *(
                "smpirun",
                "-np",
                ranks,
                "-platform",
                scratch_file(f"platform-{ranks}.xml", platform),
            ),
            *(
                "-hostfile",
                scratch_file(f"hosts-{ranks}", hosts),
                *(f"--cfg={each}" for each in settings),
            ),
        ]
        lines = output_of([*command, "--log=root.threshold:warning", driver(), *words]).splitlines()
        return {name: float(value) for name, value in map(str.split, lines)}

    def calibrate(self) -> dict[str, float]:
        """The network, as the product's ping-pong finds it."""
        return self.run(2, "calibrate")

    def machine_file(self) -> Path:
        # Only products are charged, so passes over vectors are free.
        core = {"product_speed": self.speed, "memory_bandwidth": 1e30}
        machine = {"version": 1, "cores": [core], "network": self.calibrate()}
        return scratch_file(f"{self.name}.json", json.dumps(machine))
