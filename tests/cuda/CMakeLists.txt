add_subdirectory(emulator)

if(TREADLE_CUDA_FOUND)
  treadle_add_tests(cuda kernels_test.cpp multigrid_test.cpp product_test.cpp scan_file_test.cpp
                    scan_test.cu solver_test.cpp update_test.cpp ../sparse/random_matrices.cpp)
  target_link_libraries(cuda_tests PRIVATE treadle::cuda)
  target_compile_options(cuda_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

  add_library(cuda_host_call OBJECT EXCLUDE_FROM_ALL host_call.cu)
  target_link_libraries(cuda_host_call PRIVATE treadle::cuda)
  add_test(NAME CudaScan.AnOperationThatReachesHostCodeDoesNotCompile
           COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target cuda_host_call)
  set_tests_properties(CudaScan.AnOperationThatReachesHostCodeDoesNotCompile PROPERTIES
                       PASS_REGULAR_EXPRESSION "error: calling a constexpr __host__ function")
endif()
