# Stops a build. For find_package, which may be optional, it only keeps the message.
function(treadle_missing name debian conda)
  string(CONCAT message "Treadle needs ${name}, which was not found. Install ${debian} (Debian) or "
                        "${conda} (conda-forge), or add its folder to CMAKE_PREFIX_PATH.")
  if(NOT CMAKE_FIND_PACKAGE_NAME STREQUAL "treadle")
    message(FATAL_ERROR "${message}")
  endif()
  set_property(GLOBAL APPEND PROPERTY TREADLE_MISSING "${message}")
endfunction()

# treadle_require(NAME DEBIAN_PACKAGE CONDA_PACKAGE [ARGUMENT...])
# A required find_package that says what to install.
macro(treadle_require name debian conda)
  find_package(${name} QUIET ${ARGN})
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
