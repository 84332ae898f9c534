#!/usr/bin/env bash
# Builds what the wheel bundles into build/wheel/prefix, with the licences in prefix/licenses.
set -euo pipefail
# shellcheck source=packaging/environments.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/environments.sh"
prefix=$work/prefix
sources=$work/sources

# conda-forge has these as headers, or static and for an old glibc.
ready_made=(bzip2 fast_float liblzma-static nlohmann_json zlib zstd-static)
# Debian's sources of these are what the tests run on, and have its security patches.
compiled=(fmtlib highway libarchive metis suitesparse)

# add_licence NAME FILE...
add_licence() {
  install -D -m 644 -t "$prefix/licenses/$1" "${@:2}"
}

copy_ready_made() {
  local name unpacked
  conda_environment libraries "${ready_made[@]}"
  mkdir -p "$prefix/lib" "$prefix/share"
  cp -r "$work/libraries/include" "$prefix"
  cp -r "$work/libraries/share/cmake" "$prefix/share"
  cp "$work"/libraries/lib/lib{bz2,lzma,z,zstd}.a "$prefix/lib"
  for name in "${ready_made[@]}"; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
      "$work/libraries/conda-meta/$name"-[0-9]*.json)
    add_licence "${name%-static}" "$unpacked"/info/licenses/*
  done
}

# A private apt asks the system's mirrors for sources, and leaves the system's lists alone.
fetch_sources() (
  local list name apt=(apt-get -qq -o "Dir::Etc::SourceList=$sources/lists/sources.list"
    -o "Dir::Etc::SourceParts=$sources/lists" -o "Dir::State::Lists=$sources/state"
    -o "Dir::Cache=$sources/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$sources"/{lists,state/partial,cache}
  cd "$sources"
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $list ]] || continue
    sed -E '/^deb-src/d; s/^deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"lists/${list##*/}"
  done
  "${apt[@]}" update || say "some lists of sources could not be updated"
  "${apt[@]}" source --download-only --only-source "${compiled[@]}"
  for name in "${compiled[@]}"; do
    dpkg-source -q --no-check --extract "$name"_*.dsc "$name" >/dev/null # apt has checked it
  done
)

# compile FOLDER [OPTION...]
compile() {
  local build=$sources/build/${1##*/}
  say "compiling ${1##*/}"
  quietly cmake -S "$1" -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  quietly cmake --build "$build" --target install
}

# Only the four compressors are left on. The rest would bring libxml2, ICU and OpenSSL.
compile_libarchive() {
  compile "$sources/libarchive" \
    -DENABLE_{ACL,CAT,CPIO,EXPAT,LIBB2,LIBXML2,LZ4,OPENSSL,PCREPOSIX,TAR,TEST,WERROR,XATTR}=OFF
  rm "$prefix"/lib/libarchive.so*
  local compressor
  for compressor in BZLIB_H LZMA_H ZLIB_H LIBZSTD; do
    grep -q "^#define HAVE_$compressor 1" "$sources/build/libarchive/config.h" || {
      say "libarchive was built without HAVE_$compressor, and would refuse some files"
      return 1
    }
  done
  add_licence libarchive "$sources/libarchive/COPYING"
}

build_all() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-source >/dev/null; then
    say "Debian 12's sources of ${compiled[*]} are needed, and so apt-get and dpkg-dev"
    exit 2
  fi
  rm -rf "$prefix" "$sources"
  copy_ready_made
  fetch_sources

  compile "$sources/fmtlib" -DFMT_{DOC,TEST}=OFF
  add_licence fmt "$sources/fmtlib/LICENSE.rst"
  compile "$sources/highway" -DBUILD_TESTING=OFF -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  add_licence highway "$sources/highway/LICENSE"
  compile_libarchive
  compile "$packaging/orderings" -DSOURCES="$sources"
  local name
  for name in AMD CAMD COLAMD; do add_licence "$name" "$sources/suitesparse/$name/Doc/License.txt"; done
  # Its sort is under the LGPL, so METIS stays a shared library, which a user can replace.
  compile "$sources/metis" -DSHARED=ON
  add_licence metis "$sources"/metis/{LICENSE.txt,debian/copyright} \
    /usr/share/common-licenses/{Apache-2.0,LGPL-2.1}
  add_licence gcc "$work/compiler/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" \
    /usr/share/common-licenses/GPL-3

  {
    echo "Debian source packages:"
    basename -s .dsc "$sources"/*.dsc
    echo "conda-forge packages:"
    for name in "${ready_made[@]}"; do basename -s .json "$work/libraries/conda-meta/$name"-[0-9]*.json; done
    basename -s .json "$work"/compiler/conda-meta/{libgomp,libstdcxx-devel_*}-[0-9]*.json
  } >"$prefix/licenses/SOURCES.txt"
}

recipe=$(cat "$packaging"/{environments.sh,libraries.sh,toolchain.cmake,orderings/*} | sha256sum)
unless_done "$prefix/installed" "$recipe" build_all
