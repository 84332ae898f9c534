# Each example checks its own results, and so is also a test.
enable_language(C)

# treadle_add_example(SOURCE LIBRARY [LAUNCHER...])
function(treadle_add_example source library)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE ${library} treadle_warnings)
  # They are small, and quicker to run than to optimise.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-O0>)
  add_test(NAME Example.${name} COMMAND ${ARGN} $<TARGET_FILE:${name}>)
endfunction()

foreach(example box_blur concurrent_access factorials gray_code interpolation long_addition
        solve_file)
  treadle_add_example(${example}.cpp treadle::treadle)
endforeach()
treadle_add_example(from_c.c treadle::c)
treadle_add_example(with_eigen.cpp treadle::eigen)

if(MPI_FOUND)
  treadle_add_example(with_mpi.cpp treadle::mpi ${MPIEXEC_EXECUTABLE} -n 3)
  set_tests_properties(Example.with_mpi PROPERTIES
                       ENVIRONMENT "${mpi_settings};TMPDIR=${CMAKE_CURRENT_BINARY_DIR}")
endif()

if(TREADLE_CUDA_FOUND)
  treadle_add_example(with_cuda.cu treadle::cuda)
  set_tests_properties(Example.with_cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(TREADLE_BUILD_CLI)
  add_test(NAME Example.shell COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shell.sh)
  set_tests_properties(Example.shell PROPERTIES ENVIRONMENT_MODIFICATION
                       PATH=path_list_prepend:$<TARGET_FILE_DIR:treadle_cli>)
endif()
