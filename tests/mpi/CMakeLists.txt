# Starting a job takes longer than its tests, so one job runs them all on each number of ranks.
add_executable(mpi_tests main.cpp dist_test.cpp layout_test.cpp matrix_test.cpp
               multigrid_test.cpp scan_test.cpp shortage_test.cpp solver_test.cpp threads_test.cpp)
target_include_directories(mpi_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(mpi_tests PRIVATE TREADLE_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(mpi_tests PRIVATE treadle::mpi treadle_internal GTest::gmock)
set_target_properties(mpi_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(mpi_tests PRIVATE -O0)
if(TARGET treadle_mumps)
  target_sources(mpi_tests PRIVATE factor_test.cpp)
endif()
set(allocation _ZN7treadle6detail10AllocationC1Em)
target_compile_definitions(mpi_tests PRIVATE TREADLE_ALLOCATION="${allocation}")
target_link_options(mpi_tests PRIVATE LINKER:--wrap=${allocation})

foreach(ranks 1 2 3 4 6 7)
  add_test(NAME Mpi.On${ranks}Ranks COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_tests>)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/on_${ranks}_ranks)
  file(MAKE_DIRECTORY ${folder})
  # Ranks that wait give up their processors, so beside another test they would starve.
  set_tests_properties(Mpi.On${ranks}Ranks PROPERTIES TIMEOUT 300 PROCESSORS ${ranks}
                       ENVIRONMENT "${mpi_settings};TMPDIR=${folder}")
endforeach()
