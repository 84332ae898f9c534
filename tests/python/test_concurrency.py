"""Threads, signals and forks. A fault here shows as a hang, which CTest's limit ends."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import treadle
from samples import assert_same, dense, laplacian, residual

# From 3.12, Python warns of any fork in a process with threads.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

A, B = laplacian(120), dense(14_400)
CHAIN = 10**6


def endless_solver():
    """With a right-hand side. Plain CG needs an iteration for each link of a chain."""
    options = {"method": "cg", "preconditioner": "none"}
    return treadle.Solver(laplacian(CHAIN, 1), **options), dense(CHAIN)


def press_ctrl_c():
    raise KeyboardInterrupt


@contextlib.contextmanager
def repeated(*jobs):
    """Each on a thread of its own, for as long as the block lasts."""
    stop = threading.Event()

    def repeat(job):
        while not stop.is_set():
            job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(repeat, job) for job in jobs]
        try:
            yield
        finally:
            stop.set()
        for each in running:
            each.result()


@contextlib.contextmanager
def signalled(during, action=press_ctrl_c):
    """Handles a SIGINT inside the function `during`. Its sender runs only if the GIL is free."""

    def handle(_signal, frame):
        if frame.f_code is during.__code__:
            action()

    def send():
        time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, handle)
    try:
        with repeated(send):
            yield
    finally:
        signal.signal(signal.SIGINT, before)


def run_python(program):
    settings = os.environ | {"OMP_NUM_THREADS": "4"}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=Path(__file__).parent, env=settings, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split()


def test_threads_share_a_matrix_a_solver_and_a_factor():
    matrix, solver, factor = treadle.Matrix(sp.triu(A)), treadle.Solver(A), treadle.Cholesky(A)

    def work(seed):
        b = dense(14_400, seed=seed)
        return matrix @ b, matrix.T @ b, solver.solve(b).x, factor.solve(b), treadle.cumsum(b)

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, range(12)))
    np.testing.assert_equal(together, [work(seed) for seed in range(12)])


def test_an_update_is_seen_whole_or_not_at_all():
    versions = [A, A @ A + 5 * sp.eye_array(14_400)]
    shared = matrix, solver, factor = treadle.Matrix(A), treadle.Solver(A), treadle.Cholesky(A)

    def update():
        for version in versions:
            for each in shared:
                each.update(version)

    with repeated(update, lambda: matrix.T @ B):
        for _ in range(15):
            assert any(np.array_equal(y, version @ B) for y in [matrix @ B] for version in versions)
            for x in solver.solve(B).x, factor.solve(B):
                assert min(residual(version, x, B) for version in versions) <= 1e-8


def test_ctrl_c_ends_a_solve_and_leaves_the_solver_usable():
    solver, b = endless_solver()
    with pytest.raises(KeyboardInterrupt), signalled(solver.solve):
        solver.solve(b)
    solver.update(sp.eye_array(CHAIN))
    np.testing.assert_allclose(solver.solve(b).x, b)


def test_ctrl_c_ends_a_factorisation():
    a = laplacian(56, 3)  # takes many seconds with this ordering
    factor = treadle.Cholesky(sp.eye_array(56**3), ordering="amd")
    with pytest.raises(KeyboardInterrupt), signalled(factor.update):
        factor.update(a)
    with pytest.raises(ValueError, match="no factor"):
        factor.log_determinant()


def test_a_signal_handler_that_would_wait_for_itself_is_refused():
    solver, b = endless_solver()
    update = partial(solver.update, sp.eye_array(CHAIN))
    with pytest.raises(RuntimeError, match="signal handler"), signalled(solver.solve, update):
        solver.solve(b)


def test_ctrl_c_ends_a_wait_and_a_daemon_thread_does_not_spoil_the_exit():
    program = """
from test_concurrency import *
solver, b = endless_solver()
matrix, same = treadle.Matrix(A), laplacian(CHAIN, 1)
def multiply():
    while True: matrix @ B
threading.Thread(target=multiply, daemon=True).start()
threading.Thread(target=solver.solve, args=[b], daemon=True).start()
idle = {"callback": lambda _: time.sleep(1e-3), "method": "cg", "preconditioner": "none"}
threading.Thread(target=treadle.solve, args=[same, b], kwargs=idle, daemon=True).start()
time.sleep(0.2)
with pytest.raises(KeyboardInterrupt), signalled(solver.update):
    while True: solver.update(same)
print("interrupted")
"""
    assert run_python(program) == ["interrupted"]


def test_a_forked_child_works_while_the_parents_threads_do():
    matrix, solver = treadle.Matrix(A), treadle.Solver(A, method="lu")

    def child():
        matrix.update(2 * A)
        assert_same(matrix @ B, 2 * A @ B)
        assert residual(A, solver.solve(B).x, B) <= 1e-8
        assert treadle.cumsum(np.ones(10**6))[-1] == 10**6

    child()
    with repeated(lambda: matrix.update(A), lambda: solver.solve(B)):
        for _ in range(5):
            process = multiprocessing.get_context("fork").Process(target=child)
            process.start()
            process.join()
            assert process.exitcode == 0


def test_a_fork_waits_for_a_solve_whose_preconditioner_is_treadles_too():
    solver = treadle.Solver(
        A, preconditioner=treadle.Solver(A, preconditioner="amg").preconditioner
    )
    with repeated(lambda: solver.solve(B)):
        for _ in range(5):
            process = multiprocessing.get_context("fork").Process(target=solver.solve, args=[B])
            process.start()
            process.join()
            assert process.exitcode == 0


def test_a_pool_of_processes_takes_matrices_and_returns_results():
    matrix = treadle.Matrix(A)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.starmap(treadle.solve, [(matrix, B), (matrix.T, 2 * B)])
        with pytest.raises(treadle.NotSolved):
            pool.apply(treadle.solve, (A, B), {"method": "cg", "max_iterations": 1})
    assert_same(results[0].x, treadle.solve(A, B).x)
    assert_same(results[1].x, 2 * results[0].x)


def test_the_limits_of_threadpoolctl_apply_to_each_call():
    program = """
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_limits
from samples import *
import os, treadle
a, b = laplacian(60, 3), np.ones(60**3)
with threadpool_limits(1):
    inside = treadle.Matrix(a)
outside, solver = treadle.Matrix(a), treadle.Solver(a, rtol=0.1)

def threads_started(limit, work):
    def on_a_new_thread():  # which has no team yet
        before = set(os.listdir("/proc/self/task"))
        with threadpool_limits(limit, "openmp"):
            work(b)
        return len(set(os.listdir("/proc/self/task")) - before)
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(on_a_new_thread).result()

for work in inside.multiply, outside.multiply, solver.solve, treadle.cumsum:
    print(threads_started(1, work), threads_started(2, work))
"""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one processor gets no threads")
    assert run_python(program) == ["0", "1"] * 4
