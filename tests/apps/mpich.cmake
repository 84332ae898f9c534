# treadle-mpi once more, with Debian's MPICH beside the MPI that was found. Only the sources that
# include mpi.h are compiled again, and without optimisation.
find_program(TREADLE_MPICH_MPIEXEC mpiexec.mpich)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TREADLE_MPICH QUIET mpich)
endif()
if(NOT TREADLE_MPICH_MPIEXEC OR NOT TREADLE_MPICH_FOUND)
  message(STATUS "MPICH was not found (Debian: libmpich-dev), so its launcher is not tested")
  return()
endif()

add_executable(treadle_mpich_cli)
foreach(target treadle_mpi treadle_mpi_cli)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX ^mumps/) # Debian's is for Open MPI
  list(TRANSFORM sources PREPEND ${folder}/)
  target_sources(treadle_mpich_cli PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${target})
endforeach()
treadle_join(treadle_mpich_cli)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/mpich)
set_target_properties(treadle_mpich_cli PROPERTIES OUTPUT_NAME treadle-mpi UNITY_BUILD_MODE GROUP
                      RUNTIME_OUTPUT_DIRECTORY ${folder})
target_compile_options(treadle_mpich_cli PRIVATE -O0)
target_compile_definitions(treadle_mpich_cli PRIVATE MPICH_SKIP_MPICXX)
target_include_directories(treadle_mpich_cli SYSTEM PRIVATE ${TREADLE_MPICH_INCLUDE_DIRS})
target_link_libraries(treadle_mpich_cli PRIVATE treadle_cli_common treadle_internal
                      ${TREADLE_MPICH_LINK_LIBRARIES})

# treadle looks for treadle-mpi in its own folder.
add_custom_command(OUTPUT ${folder}/treadle DEPENDS treadle_cli
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:treadle_cli> ${folder}/treadle)
add_custom_target(treadle_with_mpich DEPENDS ${folder}/treadle treadle_mpich_cli)
add_dependencies(apps_tests treadle_with_mpich)
target_compile_definitions(apps_tests PRIVATE TREADLE_MPICH_PROGRAM="${folder}/treadle"
                           TREADLE_MPICH_MPIEXEC="${TREADLE_MPICH_MPIEXEC}")
