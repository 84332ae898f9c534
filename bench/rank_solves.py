"""What more ranks do to a solve by multigrid: to its iterations, and to the memory of a rank."""

import dataclasses
from pathlib import Path

import numpy as np
import scipy.sparse
from planning import simulator
from planning.comparison import judged
from planning.programs import scratch_file, treadle
from planning.real_ranks import has_mpi, memory_shares, mpirun
from planning.simulated import CLUSTERS

RANK_COUNTS = (1, 2, 4, 7, 8)
SADDLE_POINTS = ("stokes", "darcy")
TO_1E_8 = ("--rtol", 1e-8, "--threads", 1)
SIMULATED_SIDES = (2, 4, 8)  # of the cube of ranks
ROWS_A_SIDE = 40  # of a rank's own cube; 512 ranks then take 15 GB


def shuffled_grid(side: int = 500) -> str:
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    order = np.random.default_rng(1).permutation(side**2)
    path = scratch_file("shuffled.npz")
    scipy.sparse.save_npz(path, scipy.sparse.kronsum(line, line, "csr")[order][:, order], False)
    return str(path)


def options_for(file: str) -> list[object]:
    if Path(file).stem in SADDLE_POINTS:
        return ["--precond", "schur", "--layout", "columns"]
    points = Path(file).with_suffix(".points.npy")
    return ["--precond", "amg", *(["--coordinates", points] if points.exists() else [])]


def iterations(files: list[str]) -> list[str]:
    if not has_mpi():
        return []
    print("Iterations to 1e-8, for b = A times ones")
    print(f"{'ranks':<16}", *(f"{ranks:5}" for ranks in RANK_COUNTS), " growth")
    growths = []
    for file in *files, shuffled_grid():
        words = ("solve", file, *TO_1E_8, *options_for(file))
        counts = [treadle(*words, launcher=mpirun(ranks))["iterations"] for ranks in RANK_COUNTS]
        growths.append(max(counts) / counts[0])
        print(
            f"{Path(file).stem:<16}", *(f"{n:5}" for n in counts), f"{growths[-1]:7.2f}", flush=True
        )
    return [
        f"iterations on ranks, over those of one: up to {max(growths):.2f}; "
        + judged("none over 1.3", max(growths) <= 1.3)
    ]


def memory(files: list[str]) -> list[str]:
    return memory_shares(files, "solve", "--precond", "amg", *TO_1E_8)


def weak_scaling(_files: list[str]) -> list[str]:
    if not simulator.is_installed():
        return []
    print(
        f"Simulated solves of 3D Poisson, with {ROWS_A_SIDE**3:,} rows a rank on the fast network"
    )
    print("ranks  iterations  ms a set-up  ms a solve  efficiency of both")
    cluster = dataclasses.replace(CLUSTERS[-1], is_timed=True)
    runs: list[dict[str, float]] = []
    for side in SIMULATED_SIDES:
        run = cluster.run(side**3, "poisson", side, ROWS_A_SIDE)
        runs.append(run)
        efficiency = (runs[0]["setup"] + runs[0]["solve"]) / (run["setup"] + run["solve"])
        times = f"{1e3 * run['setup']:11.1f}  {1e3 * run['solve']:10.1f}"
        print(f"{side**3:5}  {run['iterations']:10.0f}  {times}  {efficiency:18.0%}", flush=True)
    growth = max(run["iterations"] for run in runs) / runs[0]["iterations"]
    return [
        f"weak scaling: iterations grow {growth:.2f} times; " + judged("at most 1.4", growth <= 1.4)
    ]
