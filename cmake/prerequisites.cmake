# Finds the compiler, and what the library and the Python package are built from.
if(CMAKE_CXX_COMPILER)
  set(any_compiler TRUE)
elseif(NOT "$ENV{CXX}" STREQUAL "")
  # pip sets it to the compiler that Python was built with, present or not.
  get_filename_component(any_compiler "$ENV{CXX}" PROGRAM PROGRAM_ARGS compiler_arguments)
else()
  find_program(any_compiler NAMES c++ CC g++ clang++ icpx nvc++ NO_CACHE)
endif()
if(any_compiler)
  enable_language(CXX)
else()
  treadle_missing("a C++20 compiler" g++ cxx-compiler)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
treadle_require(FastFloat libfast-float-dev fast_float CONFIG)
treadle_require(nlohmann_json nlohmann-json3-dev nlohmann_json CONFIG)
if(TREADLE_BUILD_PYTHON)
  treadle_require(Python python3-dev python 3.11 COMPONENTS Interpreter Development.Module
                  ${SKBUILD_SABI_COMPONENT})
endif()

if(NOT any_compiler)
  treadle_stop_if_missing("Without a compiler no library can be looked for, so you may have some.\n")
endif()
