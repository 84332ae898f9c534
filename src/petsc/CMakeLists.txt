find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  return()
endif()
if(DEFINED ENV{PETSC_DIR})
  list(PREPEND CMAKE_PREFIX_PATH $ENV{PETSC_DIR}/$ENV{PETSC_ARCH})
endif()
pkg_check_modules(TREADLE_PETSC QUIET PETSc>=3.18)
if(NOT TREADLE_PETSC_FOUND)
  return()
endif()

# Not pkg-config's own target, which brings the flags that PETSc was compiled with.
add_library(treadle_found_petsc INTERFACE IMPORTED GLOBAL)
target_include_directories(treadle_found_petsc INTERFACE ${TREADLE_PETSC_INCLUDE_DIRS})
target_link_libraries(treadle_found_petsc INTERFACE ${TREADLE_PETSC_LINK_LIBRARIES} MPI::MPI_CXX)

# PETSc's header refuses any MPI but the one that it was built with.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES treadle_found_petsc)
set(CMAKE_REQUIRED_QUIET ON)
check_cxx_source_compiles([[
  #include <petscsys.h>
  static_assert(sizeof(PetscReal) == sizeof(float) || sizeof(PetscReal) == sizeof(double), "");
  int main() { return PetscInitializeNoArguments(); }]] TREADLE_PETSC_SUITS)
if(NOT TREADLE_PETSC_SUITS)
  message(STATUS "PETSc has another MPI or precision than Treadle, so its plug-in is left out")
  return()
endif()

# PETSc derives the name of the function that it calls from that of the file.
add_library(treadle_petsc MODULE operands.cpp options.cpp plugin.cpp preconditioner.cpp view.cpp)
target_link_libraries(treadle_petsc PRIVATE treadle::mpi treadle_internal treadle_found_petsc
                      fmt::fmt)
# PetscFinalize closes the library, while Treadle's threads and MPI's callbacks still point into it.
target_link_options(treadle_petsc PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
treadle_join(treadle_petsc)
set_target_properties(treadle_petsc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(TREADLE_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS treadle_petsc LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
