# Installs a .pc file for each library. Their paths are relative, so the prefix may be moved.
file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_prefix ${pc_prefix})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# treadle_install_pc(LIBRARY DESCRIPTION REQUIRES [LINK_FLAG...])
function(treadle_install_pc library description requires)
  string(JOIN " " libs -l${library} ${ARGN})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/treadle.pc.in pkgconfig/${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${library}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The orderings have no .pc files of their own.
set(ordering_flags "")
foreach(name amd camd colamd metis)
  cmake_path(GET TREADLE_${name}_LIBRARY PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND ordering_flags -L${folder})
  endif()
  list(APPEND ordering_flags -l${name})
endforeach()
list(REMOVE_DUPLICATES ordering_flags)

# The C++ library is only static, so what it links is needed with or without --static.
treadle_install_pc(treadle "${PROJECT_DESCRIPTION} (C++20)" "fmt libarchive libhwy zlib"
                   ${ordering_flags} ${OpenMP_CXX_FLAGS} -pthread)
treadle_install_pc(treadle_c "Treadle's sparse products and solves for C and Fortran" "")
if(TARGET treadle_mpi)
  set(mumps_flags "")
  if(TARGET treadle_mumps)
    set(mumps_flags ${TREADLE_DMUMPS_LIBRARY} ${TREADLE_ZMUMPS_LIBRARY} -ldl)
  endif()
  treadle_install_pc(treadle_mpi "Treadle across MPI ranks; compile with mpicxx"
                     "treadle = ${PROJECT_VERSION}" ${mumps_flags})
endif()
