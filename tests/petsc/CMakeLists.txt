# A program that knows only PETSc, as a user's does.
add_executable(petsc_tests plugin_test.cpp)
target_link_libraries(petsc_tests PRIVATE treadle_found_petsc treadle_warnings GTest::gmock)
target_compile_features(petsc_tests PRIVATE cxx_std_20)
target_compile_options(petsc_tests PRIVATE -O0)
add_dependencies(petsc_tests treadle_petsc)

foreach(ranks 1 3)
  add_test(NAME Petsc.On${ranks}Ranks COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks}
           $<TARGET_FILE:petsc_tests> -dll_append $<TARGET_FILE:treadle_petsc> -pc_type treadle)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/on_${ranks}_ranks)
  file(MAKE_DIRECTORY ${folder})
  set_tests_properties(Petsc.On${ranks}Ranks PROPERTIES TIMEOUT 300 PROCESSORS ${ranks}
                       ENVIRONMENT "${mpi_settings};TMPDIR=${folder}")
endforeach()
