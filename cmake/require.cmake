# What is missing is only noted, so that one message can name it all.
function(treadle_missing name debian conda)
  set_property(GLOBAL APPEND PROPERTY TREADLE_MISSING "${name}:${debian}:${conda}")
endfunction()

# Sets the variable to that message, or to nothing.
function(treadle_describe_missing variable)
  get_property(missing GLOBAL PROPERTY TREADLE_MISSING)
  set(${variable} "" PARENT_SCOPE)
  if(NOT missing)
    return()
  endif()
  foreach(column names debian conda)
    list(TRANSFORM missing REPLACE ":.*" "" OUTPUT_VARIABLE ${column})
    list(TRANSFORM missing REPLACE "^[^:]*:(.*)" "\\1")
    list(REMOVE_DUPLICATES ${column})
  endforeach()
  list(JOIN names ", " names)
  list(JOIN debian " " debian)
  list(JOIN conda " " conda)
  string(CONCAT message "Treadle needs these, which were not found: ${names}.\n"
                        "  Debian:       apt install ${debian}\n"
                        "  conda-forge:  conda install -c conda-forge ${conda}\n"
                        "If one is installed elsewhere, add its folder to CMAKE_PREFIX_PATH.")
  set(${variable} "${message}" PARENT_SCOPE)
endfunction()

# treadle_stop_if_missing([REMARK])
function(treadle_stop_if_missing)
  treadle_describe_missing(message)
  if(message)
    message(FATAL_ERROR ${ARGN} "${message}")
  endif()
endfunction()

# treadle_require(NAME DEBIAN_PACKAGE CONDA_PACKAGE [ARGUMENT...])
# A find_package that notes what to install. Without a compiler, CMake cannot search.
macro(treadle_require name debian conda)
  if(CMAKE_CXX_COMPILER_LOADED)
    find_package(${name} QUIET ${ARGN})
  endif()
  if(NOT ${name}_FOUND)
    treadle_missing(${name} ${debian} ${conda})
  endif()
endmacro()

# treadle_require_library(NAME HEADER DEBIAN_PACKAGE CONDA_PACKAGE)
# The same for a C library that has no usable CMake package. Makes the target treadle_NAME.
function(treadle_require_library name header debian conda)
  find_path(TREADLE_${name}_INCLUDE ${header} PATH_SUFFIXES suitesparse)
  find_library(TREADLE_${name}_LIBRARY ${name})
  if(NOT TREADLE_${name}_INCLUDE OR NOT TREADLE_${name}_LIBRARY)
    treadle_missing(${name} ${debian} ${conda})
  elseif(NOT TARGET treadle_${name})
    add_library(treadle_${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(treadle_${name} PROPERTIES
                          IMPORTED_LOCATION ${TREADLE_${name}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${TREADLE_${name}_INCLUDE})
  endif()
endfunction()
