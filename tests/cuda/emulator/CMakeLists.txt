# treadle::cuda and its tests once more, built by the host's compiler against the emulator.
add_library(cuda_emulator STATIC grid.cpp runtime.cpp)
target_include_directories(cuda_emulator SYSTEM BEFORE PUBLIC include)
target_include_directories(cuda_emulator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(cuda_emulator INTERFACE TREADLE_EMULATED)
target_compile_options(cuda_emulator INTERFACE -Wno-unknown-pragmas -Wno-subobject-linkage)
target_link_libraries(cuda_emulator PUBLIC treadle::treadle treadle_internal fmt::fmt)

include(${PROJECT_SOURCE_DIR}/src/cuda/sources.cmake)
set_source_files_properties(${cuda_kernel_sources} ../scan_test.cu look_back_test.cu
                            PROPERTIES LANGUAGE CXX)

add_library(treadle_emulated STATIC ${cuda_host_sources} ${cuda_kernel_sources})
target_link_libraries(treadle_emulated PUBLIC cuda_emulator)
target_compile_options(treadle_emulated PRIVATE -O0)
set_target_properties(treadle_emulated PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")

set(test_prefix Emulated.)
treadle_add_tests(emulated ../kernels_test.cpp ../multigrid_test.cpp ../product_test.cpp
                  ../scan_file_test.cpp ../scan_test.cu ../solver_test.cpp ../strategy_test.cpp
                  ../update_test.cpp failure_test.cpp look_back_test.cu
                  ../../sparse/random_matrices.cpp)
target_link_libraries(emulated_tests PRIVATE treadle_emulated)
target_compile_options(emulated_tests PRIVATE -O0)

if(TREADLE_BUILD_CLI)
  add_executable(treadle_emulated_cli ${PROJECT_SOURCE_DIR}/apps/treadle/on_cuda.cpp)
  target_link_libraries(treadle_emulated_cli PRIVATE treadle_commands treadle_emulated)
  target_compile_options(treadle_emulated_cli PRIVATE -O0)
endif()
