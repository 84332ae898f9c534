# find_package(treadle [COMPONENTS c cuda eigen mpi])
#
# A project with C++ enabled gets treadle::treadle, and any project gets treadle::c.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/require.cmake)

function(treadle_load_c)
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/treadle_c-targets.cmake)
endfunction()

# Loads the exported target, unless something that it links has been missed.
function(treadle_load_cxx target)
  get_property(missing GLOBAL PROPERTY TREADLE_MISSING)
  if(NOT missing)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${target}-targets.cmake)
  endif()
endfunction()

function(treadle_load_treadle)
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/dependencies.cmake)
  treadle_load_cxx(treadle)
endfunction()

function(treadle_load_cuda)
  treadle_require(CUDAToolkit cuda-toolkit cuda-toolkit 12)
  treadle_load_cxx(treadle_cuda)
endfunction()

function(treadle_load_eigen)
  treadle_require(Eigen3 libeigen3-dev eigen CONFIG)
  treadle_load_cxx(treadle_eigen)
endfunction()

function(treadle_load_mpi)
  set(MPI_CXX_SKIP_MPICXX ON)
  treadle_require(MPI libopenmpi-dev openmpi COMPONENTS CXX)
  # Only a build that used MUMPS has left the file that finds it.
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mumps.cmake OPTIONAL RESULT_VARIABLE uses_mumps)
  if(uses_mumps AND NOT TARGET treadle_mumps)
    treadle_missing(MUMPS libmumps-dev mumps-mpi)
  endif()
  treadle_load_cxx(treadle_mpi)
endfunction()

# treadle_load(COMPONENT REQUIRED) sets treadle_COMPONENT_FOUND, and says why if that is false.
function(treadle_load component required)
  if(NOT component STREQUAL "treadle"
     AND NOT EXISTS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/treadle_${component}-targets.cmake)
    string(CONCAT missing "This Treadle has no component ${component}. Its build makes mpi only "
                          "where it finds MPI, and cuda only where it finds nvcc.")
  elseif(component MATCHES "^(cuda|eigen|mpi)$" AND NOT TARGET treadle::treadle)
    set(missing "The component ${component} needs the C++ library.")
  else()
    cmake_language(CALL treadle_load_${component})
    treadle_describe_missing(missing)
    set_property(GLOBAL PROPERTY TREADLE_MISSING)
  endif()

  if(NOT missing)
    set(treadle_${component}_FOUND TRUE PARENT_SCOPE)
    return()
  endif()
  set(treadle_${component}_FOUND FALSE PARENT_SCOPE)
  if(required)
    set(treadle_FOUND FALSE PARENT_SCOPE)
    set(treadle_NOT_FOUND_MESSAGE "${treadle_NOT_FOUND_MESSAGE}${missing}\n" PARENT_SCOPE)
  endif()
endfunction()

treadle_load(c TRUE)
if(CMAKE_CXX_COMPILER_LOADED)
  treadle_load(treadle TRUE)
endif()
foreach(treadle_component IN LISTS treadle_FIND_COMPONENTS)
  treadle_load(${treadle_component} ${treadle_FIND_REQUIRED_${treadle_component}})
endforeach()
