add_library(treadle_mpi STATIC calibrate.cpp csr.cpp held_matrix.cpp load.cpp matrix.cpp
            mpi_communicator.cpp placement.cpp scan.cpp solver.cpp exchanges/exchange.cpp)
add_library(treadle::mpi ALIAS treadle_mpi)
target_link_libraries(treadle_mpi PUBLIC treadle::treadle MPI::MPI_CXX
                      PRIVATE $<BUILD_INTERFACE:treadle_internal> fmt::fmt)
target_compile_options(treadle_mpi PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_target_properties(treadle_mpi PROPERTIES EXPORT_NAME mpi UNITY_BUILD ${TREADLE_UNITY_BUILD}
                      UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")

option(TREADLE_USE_MUMPS "Let treadle::mpi factor on all ranks, where MUMPS is found" ON)
if(TREADLE_USE_MUMPS)
  include(${PROJECT_SOURCE_DIR}/cmake/mumps.cmake)
endif()
if(TARGET treadle_mumps)
  target_sources(treadle_mpi PRIVATE mumps/choice.cpp mumps/instance.cpp mumps/lock.cpp
                 mumps/mumps_solver.cpp mumps/preparation.cpp mumps/rank_probe.cpp)
  target_compile_definitions(treadle_mpi PRIVATE TREADLE_WITH_MUMPS)
  target_link_libraries(treadle_mpi PRIVATE treadle_mumps)
  if(TREADLE_INSTALL)
    include(GNUInstallDirs)
    install(FILES ${PROJECT_SOURCE_DIR}/cmake/mumps.cmake
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/treadle)
  endif()
endif()
