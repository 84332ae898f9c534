treadle_add_joined(direct
  symbolic/analysis.cpp symbolic/elimination.cpp symbolic/groups.cpp
  symbolic/row_structure.cpp symbolic/supernodes.cpp
  dense/blas.cpp dense/inverse.cpp dense/tiled_potrf.cpp dense/potrf.cpp
  cholesky/cholesky.cpp cholesky/factor.cpp cholesky/not_definite.cpp
  cholesky/simplicial.cpp cholesky/substitution.cpp cholesky/supernodal.cpp
  lu/lu.cpp lu/superlu.cpp qr/qr.cpp)

treadle_add_joined(factorizations factorization.cpp gathered.cpp cholesky/factorization.cpp
                   lu/factorization.cpp qr/factorization.cpp)

# Each kernel has one copy for any number of threads, so it may use FMA.
set(kernels dense/simd/trsm_kernel.cpp dense/simd/gemm_kernel.cpp)
target_sources(treadle PRIVATE ${kernels})
set_source_files_properties(${kernels} TARGET_DIRECTORY treadle
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
