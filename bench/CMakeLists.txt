# Every peer is optional: the benchmark reports the ones that were not found as absent.
find_package(Eigen3 CONFIG QUIET)

set(MKL_INTERFACE lp64)
set(MKL_THREADING gnu_thread) # one OpenMP runtime, shared with Treadle
find_package(MKL CONFIG QUIET HINTS ${PROJECT_SOURCE_DIR}/build/venv)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(PETSc QUIET IMPORTED_TARGET PETSc)
  pkg_check_modules(TBB QUIET tbb)
endif()

if(TREADLE_QUICK_CHECK)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
endif()

add_library(bench_harness STATIC
  harness/child.cpp harness/launch.cpp harness/peak.cpp harness/problem.cpp harness/table.cpp
  harness/timing.cpp)
target_include_directories(bench_harness PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench_harness PUBLIC treadle::treadle treadle_internal fmt::fmt
                      OpenMP::OpenMP_CXX)

add_executable(treadle_bench main.cpp
  peers/absent.cpp peers/klu.cpp peers/mumps.cpp peers/pardiso.cpp peers/petsc_best.cpp
  peers/plain.cpp peers/scans.cpp
  sections/automatic.cpp sections/multigrid.cpp
  sections/cg.cpp sections/factor.cpp sections/files.cpp sections/iterations.cpp sections/matrix.cpp
  sections/product.cpp sections/ranks.cpp sections/scaling.cpp sections/scan_uses.cpp
  sections/scans.cpp sections/solve.cpp)
target_link_libraries(treadle_bench PRIVATE bench_harness hwy::hwy)

add_executable(direct_bench direct_main.cpp peers/cholmod.cpp sections/cholesky.cpp
               sections/dense.cpp)
target_link_libraries(direct_bench PRIVATE bench_harness)
add_dependencies(treadle_bench treadle_cli direct_bench)

# CHOLMOD is under the GPL, and nothing else may link it. Its header lies beside AMD's.
find_library(BENCH_CHOLMOD cholmod)
if(BENCH_CHOLMOD)
  target_link_libraries(direct_bench PRIVATE ${BENCH_CHOLMOD} treadle_amd)
  target_compile_definitions(direct_bench PRIVATE BENCH_WITH_CHOLMOD)
endif()

find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  # A weak reference alone would not keep it.
  target_link_options(direct_bench PRIVATE LINKER:--no-as-needed)
  target_link_libraries(direct_bench PRIVATE LAPACK::LAPACK)
endif()

# Peers that are compiled here get every instruction of this machine. Treadle does not.
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(peers/plain.cpp peers/eigen.cpp peers/scans.cpp PROPERTIES
                              COMPILE_OPTIONS "$<$<NOT:$<BOOL:${TREADLE_QUICK_CHECK}>>:-O3>;-march=native")
endif()

if(Eigen3_FOUND)
  target_sources(treadle_bench PRIVATE peers/eigen.cpp)
  target_link_libraries(treadle_bench PRIVATE Eigen3::Eigen)
else()
  set_property(SOURCE peers/absent.cpp APPEND PROPERTY COMPILE_DEFINITIONS BENCH_WITHOUT_EIGEN)
endif()

if(TBB_FOUND)
  # By name, because MKL brings a copy of its own, and either will do.
  target_link_libraries(treadle_bench PRIVATE ${TBB_LDFLAGS})
  target_compile_definitions(treadle_bench PRIVATE BENCH_WITH_TBB)
endif()

if(MKL_FOUND)
  target_sources(treadle_bench PRIVATE peers/mkl.cpp)
  target_link_libraries(treadle_bench PRIVATE MKL::MKL)
  target_compile_definitions(treadle_bench PRIVATE BENCH_WITH_MKL)
else()
  set_property(SOURCE peers/absent.cpp APPEND PROPERTY COMPILE_DEFINITIONS BENCH_WITHOUT_MKL)
endif()

find_library(BENCH_KLU klu)
if(BENCH_KLU)
  target_link_libraries(treadle_bench PRIVATE ${BENCH_KLU} treadle_amd)
  target_compile_definitions(treadle_bench PRIVATE BENCH_WITH_KLU)
endif()

# Where MKL is linked, it serves as MUMPS's threaded BLAS.
find_library(BENCH_DMUMPS dmumps_seq)
find_library(BENCH_ZMUMPS zmumps_seq)
if(BENCH_DMUMPS AND BENCH_ZMUMPS)
  target_link_libraries(treadle_bench PRIVATE ${BENCH_DMUMPS} ${BENCH_ZMUMPS} treadle_metis)
  target_compile_definitions(treadle_bench PRIVATE BENCH_WITH_MUMPS)
endif()

if(MPI_FOUND)
  add_executable(treadle_ranks ranks_main.cpp)
  target_link_libraries(treadle_ranks PRIVATE bench_harness treadle::mpi)
  add_dependencies(treadle_bench treadle_ranks)
  set(ranks_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/treadle_ranks)
endif()

if(PETSc_FOUND AND MPI_FOUND)
  add_executable(petsc_ranks peers/petsc_ranks.cpp peers/petsc_solve.cpp)
  target_link_libraries(petsc_ranks PRIVATE bench_harness PkgConfig::PETSc MPI::MPI_CXX)
  add_dependencies(treadle_bench petsc_ranks)
  set(petsc_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/petsc_ranks)
endif()

configure_file(bench_paths.hpp.in bench_paths.hpp @ONLY)

if(TREADLE_LOOPS_FOUND)
  add_dependencies(treadle_bench treadle_loops_cli)
endif()

if(TREADLE_CUDA_FOUND)
  add_subdirectory(cuda)
endif()

# Only then, since joining changes what is inlined, and so the times.
if(TREADLE_QUICK_CHECK)
  treadle_join(bench_harness treadle_bench direct_bench)
endif()
