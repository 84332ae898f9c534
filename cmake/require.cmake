# treadle_require(NAME DEBIAN_PACKAGE CONDA_PACKAGE [ARGUMENT...])
# A required find_package that says what to install.
macro(treadle_require name debian conda)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "Treadle needs ${name}, which was not found. Install ${debian} (Debian) or "
                        "${conda} (conda-forge), or add its folder to CMAKE_PREFIX_PATH.")
  endif()
endmacro()
