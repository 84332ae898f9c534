treadle_add_joined(direct
  blas.cpp cholesky.cpp dense_inverse.cpp lu.cpp qr.cpp superlu.cpp
  cholesky/analysis.cpp cholesky/elimination.cpp cholesky/factor.cpp cholesky/gather.cpp
  cholesky/groups.cpp cholesky/simplicial.cpp cholesky/structure.cpp cholesky/substitution.cpp
  cholesky/supernodal.cpp cholesky/supernodes.cpp dense/tiled.cpp dense/triangle.cpp)

# Apart, since a program that solves only on a GPU needs this, but no BLAS.
target_sources(treadle PRIVATE cholesky/not_definite.cpp)

# Each kernel has one copy for any number of threads, so it may fuse.
set(kernels dense/simd/divide_kernel.cpp dense/simd/product_kernel.cpp)
target_sources(treadle PRIVATE ${kernels})
set_source_files_properties(${kernels} TARGET_DIRECTORY treadle
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
