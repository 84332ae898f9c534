cmake_minimum_required(VERSION 3.25)
project(treadle VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Parallel scans, sparse products and solves that plan themselves")

option(TREADLE_BUILD_TESTS "Build the tests" OFF)
option(TREADLE_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# What the project's own targets share: warnings, and sight of the headers under src/.
add_library(treadle_internal INTERFACE)
target_include_directories(treadle_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(treadle_internal INTERFACE -Wall -Wextra -Wpedantic -Wshadow
                       # Options structs are meant to be initialised in part.
                       -Wno-missing-field-initializers
                       $<$<BOOL:${TREADLE_WARNINGS_AS_ERRORS}>:-Werror>)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

add_subdirectory(src)

if(TREADLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
