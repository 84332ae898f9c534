# Builds Treadle and its tests where there is no apt. See docs/building.md.
name: treadle
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - libhwy
  - fmt
  - fast_float
  - libarchive
  - zlib
  - suitesparse
  - metis
  - liblapack
  - openmpi
  - cli11
  - libmatio
  - nlohmann_json
  - eigen
  - python>=3.11
  - gtest
  - gmock
