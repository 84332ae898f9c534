# Shared, so that Julia can load it and no caller needs a C++ linker. It exports only treadle.h.
add_library(treadle_c SHARED described_matrix.cpp factorization.cpp matrix.cpp solver.cpp status.cpp)
add_library(treadle::c ALIAS treadle_c)
target_include_directories(treadle_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(treadle_c PRIVATE treadle::treadle treadle_internal fmt::fmt)
target_link_options(treadle_c PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
treadle_join(treadle_c)
set_target_properties(treadle_c PROPERTIES EXPORT_NAME c SOVERSION 1)
