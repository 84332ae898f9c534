treadle_require(GTest libgmock-dev gmock CONFIG)
treadle_require(Eigen3 libeigen3-dev eigen CONFIG)
treadle_require(LAPACK liblapack-dev liblapack)
include(GoogleTest)

# One program a layer: treadle_add_tests(NAME SOURCE...). A folder may set test_prefix.
function(treadle_add_tests name)
  add_executable(${name}_tests ${ARGN})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE
                             TREADLE_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
  target_link_libraries(${name}_tests PRIVATE treadle::treadle treadle_internal fmt::fmt hwy::hwy
                        GTest::gmock GTest::gtest_main)
  # Tests take far longer to compile than to run, and most of that goes into GoogleTest's headers.
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_tests PRIVATE
                         $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CONFIG:Debug>,-O0,-O1>>)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "${test_prefix}")
endfunction()

add_subdirectory(io)
add_subdirectory(core)
treadle_add_tests(sparse sparse/clusters_test.cpp sparse/csr_test.cpp sparse/formats_test.cpp sparse/matching_test.cpp sparse/matrix_test.cpp
                  sparse/random_matrices.cpp)
add_subdirectory(scan)
treadle_add_tests(direct direct/cholesky_test.cpp direct/dense_test.cpp direct/factorization_test.cpp
                  direct/lapack_test.cpp direct/ordering_test.cpp direct/structure_test.cpp)
target_link_libraries(direct_tests PRIVATE LAPACK::LAPACK)
add_subdirectory(solve)
treadle_add_tests(model model/planner_test.cpp scaling/solve_model_test.cpp)
treadle_add_tests(interfaces interfaces/c_test.cpp interfaces/eigen_test.cpp
                  interfaces/printing_test.cpp)
target_link_libraries(interfaces_tests PRIVATE treadle::c treadle::eigen)
target_compile_options(interfaces_tests PRIVATE -O0)
if(MPI_FOUND)
  # Open MPI's, for many ranks on few cores in a container. It does not free all that it allocates.
  # Each job also gets a TMPDIR of its own: jobs that share one race to make Open MPI's folder in it.
  set(mpi_settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
      OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_odls_base_sigkill_timeout=0
      ASAN_OPTIONS=detect_leaks=0)
  add_subdirectory(mpi)
endif()
if(TARGET treadle_petsc)
  add_subdirectory(petsc)
endif()
add_subdirectory(cuda)
if(TREADLE_BUILD_CLI)
  add_subdirectory(apps)
endif()
if(TREADLE_LOOPS_FOUND)
  add_subdirectory(loops)
endif()
add_subdirectory(../examples ${PROJECT_BINARY_DIR}/examples)
if(TREADLE_BUILD_PYTHON)
  add_subdirectory(python)
endif()
