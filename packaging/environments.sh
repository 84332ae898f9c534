# shellcheck shell=bash
# Sourced by the scripts beside it. Brings the compiler and the tools into build/wheel.
packaging=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(dirname "$packaging")
work=$root/build/wheel
machine=$(uname -m)
glibc=2.17

say() {
  echo "wheel: $*" >&2
}

case $(uname -s)-$machine in
  Linux-x86_64) conda_platform=linux-64 ;;
  Linux-aarch64) conda_platform=linux-aarch64 ;;
  *) say "a wheel can be made only on Linux, for x86_64 or aarch64" && exit 2 ;;
esac

# Nothing of the user's, such as -march=native, may reach the wheel.
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH \
  LD_LIBRARY_PATH CONDA_PREFIX CONDA_BUILD_SYSROOT CMAKE_ARGS CMAKE_PREFIX_PATH PYTHONPATH \
  "${!SKBUILD_@}"

# unless_done STAMP INPUTS COMMAND...: runs the command, unless it has succeeded for these inputs.
unless_done() {
  if [[ -f $1 && $(<"$1") == "$2" ]]; then return; fi
  rm -f "$1"
  "${@:3}"
  echo "$2" >"$1"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  "$@" &>"$work/last.log" || {
    tail -n 40 "$work/last.log" >&2
    return 1
  }
}

install_micromamba() {
  say "installing micromamba from conda-forge into build/wheel"
  python3 -m venv "$work/rattler"
  "$work/rattler/bin/pip" install --quiet --disable-pip-version-check py-rattler
  "$work/rattler/bin/python3" "$packaging/install_micromamba.py" "$work/micromamba"
}

create_environment() {
  say "installing the conda-forge packages ${*:2}"
  command -v micromamba >/dev/null || install_micromamba
  rm -rf "$1"
  quietly micromamba create --yes --root-prefix "$work/mamba" --prefix "$1" \
    --override-channels --channel conda-forge "${@:2}"
}

# conda_environment NAME PACKAGE...
conda_environment() {
  unless_done "$work/$1/installed" "${*:2}" create_environment "$work/$1" "${@:2}"
}

mkdir -p "$work"
PATH=$work/tools/bin:$PATH:$work/micromamba/bin
# The compiler searches its own environment, so that holds no other libraries.
conda_environment compiler "gxx_impl_$conda_platform=13" "sysroot_$conda_platform=$glibc" libgomp
conda_environment tools "cmake>=3.26,<4" ninja ccache
export CMAKE_GENERATOR=Ninja CMAKE_TOOLCHAIN_FILE=$packaging/toolchain.cmake
# Each Python has a build folder. With paths made relative, they share the compiled library.
export CMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache CCACHE_DIR=$work/ccache CCACHE_BASEDIR=$root
