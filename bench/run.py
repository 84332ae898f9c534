"""Runs Treadle beside its peers, and compares each ratio with its target.

examples:
  ./dev bench                           every section
  ./dev bench --seed 2 --scale 0.8      the same, on siblings of the large matrices
  ./dev bench product saddle powerlaw   one section on two of them
  ./dev bench assembled complex         products on systems as applications assemble them
  ./dev bench scipy at-once             threads that share the machine
  ./dev bench solve update growth       what Solver costs with its own choice
  ./dev bench automatic multigrid       the same against PARDISO; multigrid against hypre
  ./dev bench factor small-factors      factorisations against PARDISO, MUMPS, splu and KLU
  ./dev bench cholesky refactor dense   Cholesky against CHOLMOD and LAPACK
  ./dev bench ranks-solve               solves on ranks against PETSc and threads
  ./dev bench plan simulated            treadle plan against real and simulated ranks
  ./dev bench scan sort                 two sections that need no matrix
  ./dev bench python python-scan        the Python package against SciPy and NumPy
  ./dev bench clients python-groups     scikit-fem and pandapower; totals by group against pandas
  ./dev bench cached setup my.mtx       two sections on a file of your own
"""

import argparse
import csv
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import clients
import from_python
import rank_solves
import scipy.io
import scipy.sparse
import shared_cores
from jacobians import JACOBIANS, write_jacobian
from make_matrices import MATRICES
from planning import real_ranks, reference_case, simulated, solves

from loops import kernels, programs

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build/release/bin"
SMALL_FOLDER = ROOT.parent / "shared/matrices"
MAKE_SYSTEMS = ROOT.parent / "shared/bench/make_systems.py"
CONCLUSION = "=> "

LARGE = tuple(MATRICES)
DEFINITE = ("poisson27", "reservoir7", "elasticity")
SOLVABLE = (*DEFINITE, "convection", "saddle")
TEXT = ("convection",)  # about 600 MB as Matrix Market text
FACTORED = ("poisson3d", "poisson2d", "elasticity")
DIRECT_SECTIONS = ("cholesky", "refactor", "dense")
PLANNED = ("poisson27", "convection", "saddle", "powerlaw")
BLOCKED = ("reservoir7", "elasticity", "convection", "powerlaw")  # no diagonal is constant

# Systems as applications assemble them, which MAKE_SYSTEMS writes.
REAL_SYSTEMS = (
    *("heat_tets", "anisotropic", "bracket", "plate", "maxwell", "graph", "stokes"),
    *("darcy", "vibration", "kkt", "navier_stokes", "transport", "circuit", "markov"),
)
SQUARE_SYSTEMS = (*REAL_SYSTEMS, "helmholtz")
SYSTEMS = (*SQUARE_SYSTEMS, "adjustment")
MULTIGRID_SYSTEMS = ("heat_tets", "anisotropic", "graph", "bracket")
FURTHER_SYSTEMS = ("topology", "interior_penalty", "consolidation", "kriging")
ON_RANKS = ("poisson3d", "heat_tets", "graph", "anisotropic", "bracket", "stokes", "darcy")
BY_MULTIGRID = (*DEFINITE, "convection", "heat_tets", "anisotropic")
SOLIDS = ("bracket",)  # whose points are written too

# The sections that drive other programs from Python. Each takes files, and returns conclusions.
SCRIPTED_SECTIONS = {
    "plan": real_ranks.products,
    "share": real_ranks.memory,
    "ranks-iterations": rank_solves.iterations,
    "ranks-memory": rank_solves.memory,
    "weak-scaling": rank_solves.weak_scaling,
    "simulated": simulated.products,
    "plan-solve": solves.on_real_ranks,
    "simulated-solve": solves.on_simulated_ranks,
    "packets": simulated.scan,
    "reference": reference_case.exchanges,
    "python": from_python.products,
    "python-small": from_python.small_calls,
    "python-scan": from_python.scans,
    "python-groups": from_python.groups,
    "clients": clients.compare,
    "scipy": shared_cores.inside_scipy,
    "at-once": shared_cores.at_once,
    "loops": kernels.compare,
    "loop-programs": programs.compare,
}

# The dimensions and the side of grids that need no file.
GRIDS = {"poisson3d": (3, 60), "poisson2d": (2, 1000)}


@dataclass(frozen=True)
class Run:
    """A section, and the matrices that it gets unless others are named."""

    section: str
    group: str
    names: tuple[str, ...] = ()  # generated matrices; none for the small files
    suffix: str = ".npz"
    rounds: int = 5
    takes_matrices: bool = True
    sizes: tuple[float, ...] = (1,)  # each generated matrix comes at these multiples of --scale
    classes: tuple[str, ...] = ()  # of the small files that it takes; none for all
    graphs: bool = True  # whether those include the files without values
    square: bool = False  # whether they are instead the square ones, of any format and field


RUNS = (
    Run("product", "large", LARGE),
    Run("assembled", "systems", REAL_SYSTEMS),
    Run("complex", "systems", ("helmholtz",), rounds=9),
    Run("cached", "in cache", rounds=15),
    Run("setup", "large", LARGE),
    Run("setup", "systems", REAL_SYSTEMS, rounds=3),
    Run("setup", "in cache"),
    Run("variants", "large", LARGE),
    Run("variants", "in cache"),
    Run("block", "large", BLOCKED),
    Run("cg", "large", DEFINITE),
    Run("solve", "large", SOLVABLE, rounds=3),
    Run("update", "large", SOLVABLE, rounds=3),
    Run("growth", "large", ("reservoir7",), rounds=3, sizes=(0.2, 2)),
    Run("iterations", "in cache", rounds=1, graphs=False),
    Run("automatic", "systems", SYSTEMS, rounds=1),
    Run("automatic", "further", FURTHER_SYSTEMS, rounds=1),
    Run("small-automatic", "in cache", graphs=False, square=True),
    Run("multigrid", "systems", MULTIGRID_SYSTEMS, rounds=3),
    Run("multigrid-growth", "systems", MULTIGRID_SYSTEMS, sizes=(0.25, 2)),
    Run("factor", "systems", SQUARE_SYSTEMS, rounds=1),
    Run("least-squares", "systems", ("adjustment",), rounds=3),
    Run("small-factors", "in cache", graphs=False, square=True),
    Run("small-factors", "Jacobians", JACOBIANS),
    Run("cholesky", "large", FACTORED, rounds=3, sizes=(0.15,)),
    Run("cholesky", "in cache", rounds=9, classes=("spd",)),
    Run("refactor", "large", FACTORED, rounds=3, sizes=(0.15,)),
    Run("refactor", "in cache", classes=("spd",)),
    Run("dense", "large", takes_matrices=False),
    Run("reading", ".mtx", TEXT, ".mtx"),
    Run("loading", "binary", ("poisson27", "convection", "powerlaw")),
    Run("memory", ".npz", LARGE),
    Run("memory", ".mtx", TEXT, ".mtx"),
    Run("ranks", "large", LARGE),
    Run("ranks-cg", "large", DEFINITE),
    Run("ranks-solve", "large", SOLVABLE, rounds=3),
    Run("ranks-iterations", "systems", ON_RANKS),
    Run("ranks-memory", ".mtx", ("reservoir7", "elasticity"), ".mtx"),
    Run("weak-scaling", "SimGrid", takes_matrices=False),
    Run("across", "large", rounds=15, takes_matrices=False),
    Run("share", ".mtx", TEXT, ".mtx"),
    Run("plan", "2 ranks", PLANNED, sizes=(0.03, 0.2)),
    Run("simulated", "SimGrid", PLANNED, sizes=(0.03,)),
    Run("plan-solve", "2 ranks", BY_MULTIGRID),
    Run("simulated-solve", "SimGrid", BY_MULTIGRID),
    Run("packets", "SimGrid", takes_matrices=False),
    Run("reference", "SimGrid", takes_matrices=False),
    Run("scan", "large", takes_matrices=False),
    Run("sizes", "any size", rounds=9, takes_matrices=False),
    Run("avx2", "any size", rounds=9, takes_matrices=False),
    Run("segments", "large", takes_matrices=False),
    Run("sort", "large", rounds=3, takes_matrices=False),
    Run("uses", "large", takes_matrices=False),
    Run("python", "large", LARGE),
    Run("python-small", "10 x 10", takes_matrices=False),
    Run("python-scan", "large", takes_matrices=False),
    Run("python-groups", "large", takes_matrices=False),
    Run("clients", "examples", takes_matrices=False),
    Run("scipy", "grids", takes_matrices=False),
    Run("at-once", "2 sizes", ("reservoir7", "convection"), sizes=(0.03, 0.2)),
    Run("product-scaling", "large", LARGE),
    Run("solve-scaling", "large", SOLVABLE, rounds=1),
    Run("cholesky-scaling", "large", FACTORED, rounds=1, sizes=(0.15,)),
    Run("scan-scaling", "any size", takes_matrices=False),
    Run("loops", "kernels", takes_matrices=False),
    Run("loop-programs", "programs", takes_matrices=False),
)
SECTIONS = tuple(dict.fromkeys(run.section for run in RUNS))


def small_files(
    graphs: bool = True, classes: tuple[str, ...] = (), square: bool = False
) -> dict[str, Path]:
    """The square or else the non-complex Matrix Market files beside the repository, by name."""
    index = SMALL_FOLDER / "index.tsv"
    if not index.exists():
        return {}
    return {
        row["file"].partition(".")[0]: SMALL_FOLDER / row["file"]
        for row in csv.DictReader(index.read_text().splitlines(), delimiter="\t")
        if square or (row["format"].startswith("mm-") and row["field"] != "complex")
        if not square or row["rows"] == row["cols"]
        if graphs or row["field"] != "pattern"
        if not classes or row["class"] in classes
    }


def generated(name: str, suffix: str, size: float, args: argparse.Namespace) -> Path:
    """The file of a large matrix. If it is missing it is made, and appears whole or not at all."""
    scale = size * args.scale
    folder = ROOT / f"build/matrices/seed-{args.seed}-scale-{scale:g}"
    if args.folder:
        folder = args.folder if size == 1 else args.folder / f"times-{size:g}"
    path = folder / (name + suffix)
    if path.exists():
        return path
    print(f"Generating {path}", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        if suffix == ".mtx":
            matrix = scipy.sparse.load_npz(generated(name, ".npz", size, args))
            scipy.io.mmwrite(Path(scratch, path.name), matrix, symmetry="general")
        elif name in JACOBIANS:
            write_jacobian(name, Path(scratch, path.name))
        else:
            script = MAKE_SYSTEMS if name in SYSTEMS else ROOT / "bench/make_matrices.py"
            script = ROOT / "bench/further_systems.py" if name in FURTHER_SYSTEMS else script
            options = [f"--seed={args.seed}", f"--scale={scale}"]
            options += ["--raw"] if name in SYSTEMS else []
            wrapper = [ROOT / "bench/coordinates.py"] if name in SOLIDS else []
            subprocess.run([sys.executable, *wrapper, script, scratch, name, *options], check=True)
        for vectors in Path(scratch).glob("*.npy"):
            shutil.move(vectors, folder / vectors.name)
        shutil.move(Path(scratch, path.name), path)
    return path


def large_matrix(name: str, suffix: str, size: float, args: argparse.Namespace) -> str:
    if name not in GRIDS:
        return str(generated(name, suffix, size, args).resolve())
    dimensions, side = GRIDS[name]
    return f"{name}:{round(side * args.scale ** (1 / dimensions))}"


def files_of(run: Run, chosen: list[str], args: argparse.Namespace) -> list[str]:
    if not run.names:
        small = small_files(run.graphs, run.classes, run.square)
        paths = [path for name, path in small.items() if not chosen or name in chosen]
        for path in paths:
            if not path.exists():
                print(f"{path} is absent.")
        return [str(path) for path in paths if path.exists()]
    names = [name for name in run.names if not chosen or name in chosen]
    if set(names) & set(SYSTEMS) and not (
        MAKE_SYSTEMS.exists() and importlib.util.find_spec("gmsh")
    ):
        print(f"The systems of {run.section} are absent: they need gmsh and {MAKE_SYSTEMS}.")
        return []
    if run.suffix == ".mtx" and run.section in args.words:
        names = [name for name in chosen if name in LARGE] if chosen else names
    return [large_matrix(name, run.suffix, size, args) for name in names for size in run.sizes]


def measure(run: Run, files: list[str], args: argparse.Namespace) -> list[str]:
    """Shows a section's table as it grows, and returns its conclusions."""
    print(f"\n## {run.section}, {run.group}", flush=True)
    if run.section in SCRIPTED_SECTIONS:
        return [f"{run.group:<10}{line}" for line in SCRIPTED_SECTIONS[run.section](files)]
    program = "direct_bench" if run.section in DIRECT_SECTIONS else "treadle_bench"
    command = [str(PROGRAMS / program), f"-r{args.rounds or run.rounds}"]
    command += [f"-t{args.threads}"] if args.threads else []
    command += [run.section, *files]
    conclusions = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            if line.startswith(CONCLUSION):
                conclusions.append(f"{run.group:<10}{line.removeprefix(CONCLUSION).rstrip()}")
            else:
                print(line, end="", flush=True)
    if process.returncode != 0:
        sys.exit(f"The section {run.section} failed with status {process.returncode}.")
    return conclusions


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "words",
        nargs="*",
        metavar="SECTION|MATRIX",
        help=f"sections: {' '.join(SECTIONS)}\nmatrices: {' '.join((*LARGE, *GRIDS))},\n"
        f"{' '.join(SYSTEMS)},\n{' '.join(FURTHER_SYSTEMS)},\n"
        "the name of a small matrix, or a file",
    )
    parser.add_argument("--seed", type=int, default=1, help="of the large matrices")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies their rows")
    parser.add_argument("--folder", type=Path, help="holds them; files found there are reused")
    parser.add_argument("--rounds", type=int, help="turns of each contender")
    parser.add_argument("--threads", type=int, help="and ranks; by default all")
    args = parser.parse_intermixed_args()
    known = {
        *SECTIONS,
        *LARGE,
        *GRIDS,
        *SYSTEMS,
        *FURTHER_SYSTEMS,
        *JACOBIANS,
        *small_files(),
        *small_files(square=True),
    }
    args.files = [Path(word) for word in args.words if word not in known]
    for file in args.files:
        if not file.is_file():
            parser.error(f"{file} is not a section, a known matrix or a file")
    if not args.scale > 0:
        parser.error("--scale must be positive")
    return args


def main() -> None:
    args = parse_arguments()
    sections = [word for word in args.words if word in SECTIONS]
    chosen = [word for word in args.words if word not in SECTIONS]
    runs = [run for run in RUNS if not sections or run.section in sections]
    plan = [(run, files_of(run, chosen, args)) for run in runs if run.takes_matrices]
    others = [run for run in runs if not run.takes_matrices and (sections or not chosen)]
    plan += [
        (Run(section, "yours"), [str(file.resolve()) for file in args.files])
        for section in sections or ["product"]
        if all(run.section != section for run in others)
    ]
    plan = [(run, files) for run, files in plan if files] + [(run, []) for run in others]
    if not chosen and not small_files():
        print(f"The matrices that fit in cache are skipped: there is no {SMALL_FOLDER}.")
    conclusions = [line for run, files in plan for line in measure(run, files, args)]
    print("\n## Conclusions", *conclusions or ["Nothing was compared."], sep="\n")


if __name__ == "__main__":
    main()
