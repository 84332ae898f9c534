treadle_add_tests(apps program.cpp columns_test.cpp command_test.cpp convert_test.cpp device_test.cpp
                  failure_test.cpp interrupt_test.cpp plan_test.cpp plot_test.cpp
                  scan_command_test.cpp solve_cases_test.cpp solve_command_test.cpp
                  text_formats_test.cpp)
add_dependencies(apps_tests treadle_cli treadle_emulated_cli)
target_link_libraries(apps_tests PRIVATE treadle_output nlohmann_json::nlohmann_json)
target_compile_definitions(apps_tests PRIVATE
                           TREADLE_PROGRAM="$<TARGET_FILE:treadle_cli>"
                           TREADLE_EMULATED_PROGRAM="$<TARGET_FILE:treadle_emulated_cli>"
                           TREADLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")

if(TARGET treadle_mat)
  target_sources(apps_tests PRIVATE matlab_test.cpp)
  target_link_libraries(apps_tests PRIVATE treadle_matio)
  target_compile_definitions(apps_tests PRIVATE TREADLE_READS_MATLAB)
endif()

if(MPI_FOUND)
  target_sources(apps_tests PRIVATE launchers_test.cpp ranks_test.cpp)
  list(JOIN mpi_settings " " settings)
  target_compile_definitions(apps_tests PRIVATE "TREADLE_MPIRUN=\"env ${settings} '${MPIEXEC_EXECUTABLE}'\"")
  include(mpich.cmake)
endif()
