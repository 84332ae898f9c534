#!/usr/bin/env bash
# Uses Treadle from outside the checkout, in each way that it is installed. `./dev test --installed`
# runs this after building. The checks that fetch from git see only what is committed.
#
# usage: run.sh [CHECK...]
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=${here%/tests/installed}
commit=$(git -C "$root" rev-parse HEAD)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/examples" .
unset PYTHONPATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

matrix=$root/../shared/matrices/1138_bus.tar.gz
if [[ ! -f $matrix ]]; then
  echo "There is no $matrix, so a model problem stands in for it."
  matrix=$scratch/grid.mtx
  {
    printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '1000 1000 1999' '1 1 3'
    for row in {2..1000}; do printf '%s\n' "$row $((row - 1)) -1" "$row $row 3"; done
  } >"$matrix"
fi

# configure_project NAME FOLDER [OPTION...]
configure_project() {
  cmake -G Ninja --log-level=WARNING -S "$here/$1" -B "$2" -DEXAMPLES="$scratch/examples" "${@:3}"
}

build_project() {
  configure_project "$@"
  cmake --build "$2"
}

# fails_saying WORDS COMMAND...
fails_saying() {
  if "${@:2}" >said.txt 2>&1; then return 1; fi
  tr -s ' \n' ' ' <said.txt | grep -F "$1" >/dev/null
}

# compile_with PACKAGE COMMAND...
compile_with() {
  local flags
  flags=$(pkg-config --cflags --libs "$1")
  # shellcheck disable=SC2086 # the flags are words
  "${@:2}" $flags
}

use_pkg_config() (
  export PKG_CONFIG_PATH=$1/lib/pkgconfig
  test "$(pkg-config --variable=includedir treadle_c)" -ef "$1/include"
  "$1/bin/treadle" --version | grep -F "$(pkg-config --modversion treadle)"
  compile_with treadle c++ -std=c++20 -o solve_file examples/solve_file.cpp
  ./solve_file "$matrix"
  compile_with treadle_mpi mpicxx -std=c++20 -o with_mpi examples/with_mpi.cpp
  mpirun -n 2 ./with_mpi

  compile_with treadle_c cc -o from_c examples/from_c.c
  compile_with treadle_c gfortran -o from_fortran examples/from_fortran.f90
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir treadle_c)
  export LD_LIBRARY_PATH
  ./from_c
  ./from_fortran
)

use_prefix() {
  "$1/bin/treadle" solve "$matrix"
  mpirun -n 2 "$1/bin/treadle" solve "$matrix"
  PATH=$1/bin:$PATH examples/shell.sh

  build_project find_package "$1.cxx" -DCMAKE_PREFIX_PATH="$1"
  "$1.cxx/solve_file" "$matrix"
  "$1.cxx/with_eigen"
  mpirun -n 2 "$1.cxx/with_mpi"

  build_project without_cxx "$1.c" -DCMAKE_PREFIX_PATH="$1"
  "$1.c/from_c"
  "$1.c/from_fortran"

  use_pkg_config "$1"
}

# use_from_python ENVIRONMENT REQUIREMENT
use_from_python() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
  "$1/bin/python" - "$matrix" <<'END'
import sys, numpy, treadle
a = treadle.read(sys.argv[1])
b = treadle.Matrix(a) @ numpy.ones(a.shape[1])
result = treadle.solve(a, b)
print(treadle.__file__, result.message)
assert numpy.linalg.norm(b - a @ result.x) <= 1e-8 * numpy.linalg.norm(b)
END
  "$1/bin/python" examples/pagerank.py
  test -f "$1"/lib/python*/site-packages/treadle/py.typed
  ldd "$1"/lib/python*/site-packages/treadle/_core*.so >linked.txt
  if grep -E 'lib(mpi|clang|cuda|matio)' linked.txt; then return 1; fi
}

check_install() {
  cmake --install "$root/build/release" --prefix "$scratch/first" >/dev/null
  mv first moved
  use_prefix "$scratch/moved"
  fails_saying "apt install libhwy-dev libfmt-dev conda-forge" configure_project find_package lacking \
    -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_DISABLE_FIND_PACKAGE_{hwy,fmt}=ON
  fails_saying "apt install libhwy-dev libcli11-dev conda-forge" cmake -S "$root" -B lacking.too \
    -DCMAKE_DISABLE_FIND_PACKAGE_{hwy,CLI11}=ON
}

# The package is unpacked, so that the system stays as it is.
check_deb() {
  cpack --config "$root/build/release/CPackConfig.cmake" -B packed
  apt-get install --simulate ./packed/treadle_*.deb
  dpkg-deb --extract packed/treadle_*.deb unpacked
  use_prefix "$scratch/unpacked/usr"
}

# names_what_it_lacks ENVIRONMENT REQUIREMENT
names_what_it_lacks() {
  python3 -m venv "$1"
  local debian="libhwy-dev zlib1g-dev python3-dev" conda="libhwy zlib python"
  CMAKE_ARGS=$(echo -DCMAKE_DISABLE_FIND_PACKAGE_{hwy,ZLIB,Python}=ON) \
    fails_saying "apt install $debian conda-forge: conda install -c conda-forge $conda If" \
    "$1/bin/pip" install "$2"
}

check_wheel() {
  local wheel size
  for wheel in "$root"/build/packages/treadle-*.whl; do
    size=$(stat -c %s "$wheel")
    ((size < 15000000))
    "$root/build/wheel/python3.12/bin/auditwheel" show "$wheel" | tr -s ' \n' ' ' |
      grep -oF "consistent with the following platform tag: \"manylinux_2_17_$(uname -m)\""
    [[ $wheel == *x86_64* ]] || continue
    # Highway leaves out, without a word, kernels that it thinks the compiler cannot make.
    python3 -m zipfile --extract "$wheel" "${wheel##*/}"
    objdump --disassemble "${wheel##*/}"/treadle/_core*.so >code.txt
    grep -q 'vfmadd...pd.*%ymm' code.txt
    grep -q 'vfmadd...pd.*%zmm' code.txt
  done
  "$here/bare_root.sh" bookworm 3.11
  "$here/bare_root.sh" trixie 3.13
}

check_sdist() {
  local sdist=("$root"/build/packages/treadle-*.tar.gz)
  tar --list -f "${sdist[0]}" >listed.txt
  if grep -E '/(build|tests|bench|__pycache__)/' listed.txt; then return 1; fi
  names_what_it_lacks from_sdist "${sdist[0]}"
  use_from_python from_sdist "${sdist[0]}"
}

check_pip_git() {
  names_what_it_lacks from_git "git+file://$root@$commit"
  use_from_python from_git "git+file://$root@$commit"
}

check_fetch_content() {
  build_project fetch_content fetched -DREPOSITORY="file://$root" -DCOMMIT="$commit"
  fetched/solve_file "$matrix"
  fetched/with_eigen
}

(($#)) || set -- install deb wheel sdist pip_git fetch_content
for check; do
  echo "== $check"
  "check_$check"
done
echo "== passed: $*"
