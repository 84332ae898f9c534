treadle_add_joined(fronts
  dense/ldlt.cpp dense/lu.cpp dense/tiles.cpp dense/trapezoid.cpp
  multifrontal/multifrontal.cpp multifrontal/schedule.cpp multifrontal/selected_inversion.cpp
  multifrontal/substitution.cpp multifrontal/worker.cpp)

treadle_add_joined(direct
  symbolic/analysis.cpp symbolic/assembly_tree.cpp symbolic/elimination.cpp symbolic/forecast.cpp
  symbolic/groups.cpp symbolic/supernodes.cpp simplicial/cholesky.cpp simplicial/lu.cpp
  dense/inverse.cpp dense/qr_triangle.cpp
  block_triangular.cpp cost.cpp decomposition.cpp probe.cpp scaling.cpp structure.cpp)

treadle_add_joined(factorizations
  block_refinement.cpp checks.cpp cholesky.cpp factorization.cpp not_definite.cpp
  methods/augmented.cpp methods/gathered.cpp methods/normal.cpp methods/normal_equations.cpp
  methods/qr.cpp methods/square.cpp methods/steps.cpp)

# Each kernel has one copy for any number of threads, so it may use FMA.
set(kernels dense/simd/column_kernel.cpp dense/simd/gemm_kernel.cpp)
target_sources(treadle PRIVATE ${kernels})
set_source_files_properties(${kernels} TARGET_DIRECTORY treadle
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
