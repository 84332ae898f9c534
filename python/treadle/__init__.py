"""Parallel sparse products, solves and scans for SciPy and NumPy arrays.

>>> import numpy as np, scipy.sparse, treadle
>>> a = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(4, 4))
>>> treadle.spsolve(a, [1, 0, 0, 1])
array([1., 1., 1., 1.])
>>> treadle.Matrix(a) @ np.ones(4)
array([1., 0., 0., 1.])

Bad input raises TypeError or ValueError. Wherever there is a ``threads`` argument, its default of 0
means all that the process may use, within ``OMP_NUM_THREADS`` and the limits of threadpoolctl.
Results have the same bits at any thread count.
"""

from . import _core
from ._cholesky import Cholesky
from ._errors import NotPositiveDefinite, SingularMatrix
from ._factorization import Factorization, factorize
from ._files import read, write
from ._matrix import Matrix
from ._plan import Plan, Prediction, plan
from ._progress import progress
from ._result import Choice, Iteration, NotSolved, Result
from ._scans import cummax, cummin, cumprod, cumsum, linear_recurrence
from ._solver import Solver, solve
from ._spsolve import spsolve

__version__ = _core.version
__all__ = [
    "Choice",
    "Cholesky",
    "Factorization",
    "Iteration",
    "Matrix",
    "NotPositiveDefinite",
    "NotSolved",
    "Plan",
    "Prediction",
    "Result",
    "SingularMatrix",
    "Solver",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "factorize",
    "linear_recurrence",
    "plan",
    "progress",
    "read",
    "solve",
    "spsolve",
    "write",
]

# Tracebacks and pickles then name these, and not the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
