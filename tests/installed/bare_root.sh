#!/usr/bin/env bash
# Runs the Python tests on a wheel from build/packages, in a new Debian system that has only Python.
#
# usage: bare_root.sh SUITE PYTHON_VERSION
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=${here%/tests/installed}
as_root=()
((EUID == 0)) || as_root=(sudo)
scratch=$(mktemp -d)
system=$scratch/system
trap '"${as_root[@]}" rm -rf --one-file-system "$scratch"' EXIT

# The tests look for the manual above them, and for the collections beside the checkout.
mkdir -p "$scratch"/check/{treadle,shared}
cp -r "$root"/{README.md,docs,examples,tests} "$scratch/check/treadle"
for index in "$root"/../shared/*/index.tsv; do
  if [[ -f $index ]]; then cp -rL "${index%/*}" "$scratch/check/shared"; fi
done

# Everything is fetched out here, so that the system needs no network, and no pip of Debian's.
needed=(joblib pandapower pandas pytest scikit-fem scikit-learn threadpoolctl tqdm zstandard)
"$root/build/wheel/python3.12/bin/python3" -m pip download --quiet --disable-pip-version-check \
  --only-binary :all: --python-version "$2" --dest "$scratch/check/wheels" pip "${needed[@]}"
cp "$root"/build/packages/treadle-*.whl "$scratch/check/wheels"

# Waiting for the disk after each file would take most of the time.
mkdir -p "$system/etc/dpkg/dpkg.cfg.d"
echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/scratch"
"${as_root[@]}" debootstrap --variant=minbase --include=python3 "$1" "$system" >"$scratch/log" || {
  tail "$scratch/log"
  exit 1
}
"${as_root[@]}" mv "$scratch/check" "$system"

# The mounts are private, and end with the command.
inside() {
  "${as_root[@]}" unshare --mount-proc --pid --fork --root "$system" --wd /check/treadle \
    env -i PATH=/usr/local/bin:/usr/bin LANG=C.UTF-8 OPENBLAS_NUM_THREADS=1 "$@"
}

pip=("$system"/check/wheels/pip-*.whl)
inside python3 "${pip[0]#"$system"}/pip" install --quiet --root-user-action=ignore \
  --break-system-packages --no-index --find-links /check/wheels treadle "${needed[@]}"
inside python3 -c 'import numpy, treadle; print(treadle._core.__file__, "NumPy", numpy.__version__)'
inside python3 -m pytest -q -W error -p no:cacheprovider tests/python tests/installed/test_wheel.py
inside python3 examples/pagerank.py
inside python3 examples/heat_flow.py
