#!/usr/bin/env bash
# Makes the manylinux wheels and the source distribution in build/packages.
set -euo pipefail
# shellcheck source=packaging/environments.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/environments.sh"
packages=$root/build/packages
staged=$work/staged

install_build_tools() {
  "$1" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore \
    -r "$packaging/requirements.txt" "${@:2}"
}

# use_python VERSION: sets python to that interpreter, with the tools for building.
use_python() {
  local backend
  conda_environment "python$1" "python=$1" pip
  python=$work/python$1/bin/python3
  mapfile -t backend < <("$python" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["build-system"]["requires"], sep="\n")' <"$root/pyproject.toml")
  unless_done "$work/python$1/installed-tools" "${backend[*]} $(<"$packaging/requirements.txt")" \
    install_build_tools "$python" "${backend[@]}"
}

# build_wheel VERSION [SETTING...]
build_wheel() {
  use_python "$1"
  # libgcc_s stays shared: glibc unwinds an exiting thread with it, and two unwinders do not mix.
  local link="-static-libstdc++ -shared-libgcc -Wl,--version-script=$packaging/exports.map"
  local compressors=("$work"/prefix/lib/lib{bz2,lzma,z,zstd}.a) # for the static libarchive
  "$python" -m build --wheel --no-isolation --outdir "$staged/plain" "$root" "${@:2}" \
    -Cbuild-dir="$work/build$1" -Ccmake.define.CMAKE_INSTALL_MESSAGE=NEVER \
    -Ccmake.define.CMAKE_MODULE_LINKER_FLAGS="$link" \
    -Ccmake.define.CMAKE_CXX_STANDARD_LIBRARIES="${compressors[*]}" \
    -Ccmake.define.TREADLE_BUNDLED_LICENSES="$work/prefix/licenses"
}

"$packaging/libraries.sh"
rm -rf "$staged"
# nanobind can use the stable ABI only from 3.12, unless users install its run time as well.
build_wheel 3.11
build_wheel 3.12 -Cwheel.py-api=cp312

# This copies in METIS and libgomp, and fails if anything needs a later glibc.
PATH=${python%/*}:$PATH LD_LIBRARY_PATH=$work/prefix/lib:$work/compiler/lib \
  auditwheel repair --plat "manylinux_${glibc/./_}_$machine" --only-plat \
  --wheel-dir "$staged/done" "$staged"/plain/*.whl
"$python" -m build --sdist --no-isolation --outdir "$staged/done" "$root"

mkdir -p "$packages"
rm -f "$packages"/treadle-*.{whl,tar.gz}
mv "$staged"/done/* "$packages"
du -h "$packages"/treadle-*.{whl,tar.gz}
