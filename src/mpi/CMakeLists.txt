add_library(treadle_mpi STATIC calibrate.cpp csr.cpp held_matrix.cpp load.cpp matrix.cpp
            mpi_communicator.cpp placement.cpp scan.cpp solver.cpp exchanges/exchange.cpp)
add_library(treadle::mpi ALIAS treadle_mpi)
target_link_libraries(treadle_mpi PUBLIC treadle::treadle MPI::MPI_CXX
                      PRIVATE $<BUILD_INTERFACE:treadle_internal> fmt::fmt)
target_compile_options(treadle_mpi PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_target_properties(treadle_mpi PROPERTIES EXPORT_NAME mpi UNITY_BUILD ${TREADLE_UNITY_BUILD}
                      UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_AFTER_INCLUDE "#undef TREADLE_INSTANTIATE")
