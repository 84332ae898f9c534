"""The examples that change one line of a client, with SciPy's solver, pypardiso and Treadle."""

import importlib
import importlib.util
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import treadle
from from_python import check_close, race, show
from numpy.typing import NDArray
from planning.comparison import judged

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"

Vector = NDArray[Any]


@dataclass(frozen=True)
class Contender:
    """What takes the place of `spsolve`, of `splu`, and of the inverse of a definite matrix."""

    spsolve: Callable[..., Vector]
    splu: Callable[[scipy.sparse.csc_array], object]
    inverse: Callable[[scipy.sparse.csr_matrix], object]


def pardiso() -> Contender:
    """It factors once for an adjoint, and is told of a definite matrix."""
    pypardiso = importlib.import_module("pypardiso")
    general, definite = pypardiso.PyPardisoSolver(), pypardiso.PyPardisoSolver(mtype=2)

    def splu(given: scipy.sparse.csc_array) -> object:
        a = given.tocsr()
        general.factorize(a)
        return SimpleNamespace(
            solve=lambda b, trans="N": general.solve(a if trans == "N" else a.T, b)
        )

    def inverse(a: scipy.sparse.csr_matrix) -> object:
        upper = scipy.sparse.triu(a, format="csr")
        definite.factorize(upper)
        return scipy.sparse.linalg.LinearOperator(
            a.shape, partial(definite.solve, upper), dtype=float
        )

    return Contender(lambda a, b, **_: pypardiso.spsolve(a, b), splu, inverse)


def contenders() -> dict[str, Contender]:
    ours = Contender(treadle.spsolve, treadle.factorize, lambda a: treadle.factorize(a).inverse)
    # Given no inverse, eigsh calls splu.
    theirs = {
        "SciPy": Contender(scipy.sparse.linalg.spsolve, scipy.sparse.linalg.splu, lambda _: None)
    }
    if importlib.util.find_spec("pypardiso"):
        theirs["pypardiso"] = pardiso()
    else:
        print("pypardiso is absent.")
    return {"Treadle": ours} | theirs


def clients() -> dict[str, Callable[[Contender], Vector]]:
    sys.path.insert(0, str(EXAMPLES))
    newton, modes, flow, adjoint = map(
        importlib.import_module,
        ("newton_steps", "vibration_modes", "power_flow", "adjoint_gradient"),
    )
    k, m = modes.cantilever()
    decay = np.random.default_rng(0).random((200, 200))

    def power_flow(net: object, contender: Contender) -> Vector:
        flow.newtonpf.spsolve = contender.spsolve
        return np.asarray(flow.voltages(net))

    networks = flow.pandapower.networks
    return {
        "newton_steps": lambda by: newton.temperature(by.spsolve),
        "vibration_modes": lambda by: modes.frequencies(k, m, by.inverse(k)),
        "power_flow": partial(power_flow, networks.case2869pegase()),
        "the same, 118 buses": partial(power_flow, networks.case118()),
        "the same, 9,241 buses": partial(power_flow, networks.case9241pegase()),
        "adjoint_gradient": lambda by: adjoint.reading_and_gradient(decay, by.splu)[1],
    }


def seconds_of(client: Callable[[Contender], Vector], contender: Contender) -> float:
    time.sleep(0.3)  # MKL's threads spin for 0.2 s after its last call
    start = time.perf_counter()
    client(contender)
    return time.perf_counter() - start


def compare(_files: list[str]) -> list[str]:
    print("Milliseconds of the whole client")
    rivals = contenders()
    gains: list[float] = []
    for name, client in clients().items():
        expected = client(rivals["SciPy"])
        for contender in rivals.values():
            check_close(client(contender), expected, 1e-7)
        seconds = race({by: partial(seconds_of, client, rivals[by]) for by in rivals}, 9)
        cells = {by: 1e3 * each for by, each in seconds.items()}
        ours = seconds.pop("Treadle")
        gains.append(min(seconds.values()) / ours)
        show(name, cells | {"speed-up": gains[-1]}, len(gains) == 1)
    return [
        f"clients, speed-up over the faster peer: {min(gains):.2f} to {max(gains):.2f}; "
        + judged("none under 1", min(gains) >= 1)
    ]
