"""Runs a generator of systems, and also writes the points of a solid to NAME.points.npy.

usage: coordinates.py MAKE_SYSTEMS FOLDER NAME [OPTION...]
"""

import importlib
import sys
from pathlib import Path
from unittest import mock

import numpy as np


def main() -> None:
    script, folder, name = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    sys.path.insert(0, str(script.parent))
    sys.dont_write_bytecode = True
    sys.argv = sys.argv[1:]
    generator = importlib.import_module(script.stem)
    with (
        mock.patch.object(generator, "elasticity", wraps=generator.elasticity) as assemble,
        mock.patch.object(generator, "eliminate", wraps=generator.eliminate) as eliminate,
    ):
        generator.main()
    points, fixed = assemble.call_args.args[0].doflocs.T, eliminate.call_args.args[2]
    free = np.delete(points, fixed // points.shape[1], axis=0)
    np.save(folder / f"{name}.points.npy", free)


if __name__ == "__main__":
    main()
