cmake_minimum_required(VERSION 3.25)
project(treadle VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Parallel scans, sparse products and solves that plan themselves")

option(TREADLE_BUILD_CLI "Build the treadle command" ${PROJECT_IS_TOP_LEVEL})
option(TREADLE_BUILD_CUDA "Build treadle::cuda, where nvcc is found" ${PROJECT_IS_TOP_LEVEL})
option(TREADLE_BUILD_PYTHON "Build the Python package, which needs nanobind" OFF)
option(TREADLE_BUILD_TESTS "Build the tests" OFF)
option(TREADLE_BUILD_BENCH "Add the target treadle_bench, with the peers that are installed" OFF)
option(TREADLE_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)
option(TREADLE_INSTALL "Make the rules for cmake --install and cpack" ${PROJECT_IS_TOP_LEVEL})
option(TREADLE_UNITY_BUILD "Compile related files as one, for a quicker first build" ON)
option(TREADLE_QUICK_CHECK "Leave the benchmark unoptimised, and compile for one kind of GPU" OFF)
option(TREADLE_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)

include(cmake/require.cmake)
include(cmake/prerequisites.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# All the project's own targets take treadle_warnings. Those that may also see the headers under
# src/ take treadle_internal.
add_library(treadle_warnings INTERFACE)
add_library(treadle_internal INTERFACE)
target_include_directories(treadle_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(treadle_internal INTERFACE treadle_warnings)
set(warnings -Wall -Wextra -Wpedantic -Wshadow
    # Options structs are meant to be initialised in part.
    -Wno-missing-field-initializers
    # On Arm, GCC remarks on a change since version 9 at each pair of doubles.
    -Wno-psabi)
if(TREADLE_WARNINGS_AS_ERRORS)
  list(APPEND warnings -Werror)
  target_compile_options(treadle_warnings INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
target_compile_options(treadle_warnings INTERFACE "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${warnings}>")

# treadle_join(TARGET...) compiles the sources of each as one, so that headers are read once. A
# source with options of its own stays apart.
function(treadle_join)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ${TREADLE_UNITY_BUILD}
                        UNITY_BUILD_BATCH_SIZE 0
                        UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()

# In fmt 12.2, <fmt/core.h> declares fmt::format only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(treadle_warnings INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

# treadle::mpi is built where MPI is found.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

include(cmake/cuda.cmake)

add_subdirectory(src)

if(TREADLE_BUILD_CLI)
  add_subdirectory(apps/treadle)
  include(cmake/loops.cmake)
  if(TREADLE_LOOPS_FOUND)
    add_subdirectory(src/loops)
    add_subdirectory(apps/treadle-loops)
  endif()
endif()

if(TREADLE_BUILD_PYTHON AND Python_FOUND)
  add_subdirectory(python)
endif()

if(TREADLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TREADLE_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

if(TREADLE_BUILD_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()

treadle_stop_if_missing()

if(TREADLE_INSTALL)
  include(cmake/install.cmake)
  include(cmake/pkg-config.cmake)
  include(cmake/debian.cmake)
endif()
