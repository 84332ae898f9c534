# Makes the target treadle_mumps where the parallel MUMPS is found, in version 5.5 or later.
find_path(TREADLE_MUMPS_INCLUDE dmumps_c.h PATH_SUFFIXES MUMPS mumps)
find_library(TREADLE_DMUMPS_LIBRARY dmumps)
find_library(TREADLE_ZMUMPS_LIBRARY zmumps)

# A static MUMPS would need its Fortran libraries named too.
if(TREADLE_MUMPS_INCLUDE AND TREADLE_DMUMPS_LIBRARY AND TREADLE_ZMUMPS_LIBRARY
   AND NOT TREADLE_DMUMPS_LIBRARY MATCHES "\\.a$" AND NOT TARGET treadle_mumps)
  file(STRINGS ${TREADLE_MUMPS_INCLUDE}/dmumps_c.h treadle_mumps_version
       REGEX "define MUMPS_VERSION \"")
  string(REGEX MATCH "[0-9.]+" treadle_mumps_version "${treadle_mumps_version}")
  # Two kinds of MPI in one program would link, and then crash. Only Open MPI has this library.
  file(STRINGS ${TREADLE_DMUMPS_LIBRARY} treadle_mumps_open_mpi REGEX "^libmpi_mpifh" LIMIT_COUNT 1)
  include(CheckCXXSymbolExists)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_CXX)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_symbol_exists(OPEN_MPI mpi.h TREADLE_HAS_OPEN_MPI)
  cmake_pop_check_state()
  if(treadle_mumps_open_mpi AND NOT TREADLE_HAS_OPEN_MPI)
    message(STATUS "MUMPS is for Open MPI, so it is left out")
  elseif(treadle_mumps_version VERSION_GREATER_EQUAL 5.5)
    add_library(treadle_mumps INTERFACE IMPORTED GLOBAL)
    target_include_directories(treadle_mumps INTERFACE ${TREADLE_MUMPS_INCLUDE})
    target_link_libraries(treadle_mumps INTERFACE ${TREADLE_DMUMPS_LIBRARY}
                          ${TREADLE_ZMUMPS_LIBRARY} ${CMAKE_DL_LIBS})
  endif()
endif()
