include(sources.cmake)
add_library(treadle_cuda STATIC ${cuda_host_sources} ${cuda_kernel_sources})
add_library(treadle::cuda ALIAS treadle_cuda)
# The static runtime loads the driver only when it is first called, so a program starts without one.
target_link_libraries(treadle_cuda PUBLIC treadle::treadle CUDA::cudart_static
                      PRIVATE $<BUILD_INTERFACE:treadle_internal> fmt::fmt)
# nvcc drops host code that a scan's operation reaches, with at most a warning unless that is made
# an error, and with none under the private flag, which lets our kernels call the host's constexpr
# steps. CMake before 3.25.2 does not know that nvcc has C++20.
target_compile_options(treadle_cuda PUBLIC
  $<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>
  $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<VERSION_LESS:${CMAKE_VERSION},3.25.2>>:-std=c++20>
  PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
set_target_properties(treadle_cuda PROPERTIES EXPORT_NAME cuda UNITY_BUILD ${TREADLE_UNITY_BUILD}
                      UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")
