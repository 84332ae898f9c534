target_sources(treadle PRIVATE
  block_jacobi.cpp chebyshev.cpp jacobi.cpp spectrum.cpp
  ic0.cpp ilu0.cpp sweeps.cpp
  saddle_split.cpp schur.cpp
  amg/aggregates.cpp amg/couplings.cpp amg/galerkin.cpp amg/hierarchy.cpp amg/multigrid.cpp
  amg/drift.cpp amg/patches.cpp amg/transfer.cpp amg/tentative.cpp amg/upwind.cpp)
