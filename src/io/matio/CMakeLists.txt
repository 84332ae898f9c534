# Only this program links matio, and through it HDF5. See io/formats/matlab.hpp.
add_executable(treadle_mat choice.cpp elements.cpp main.cpp mat_file.cpp)
set_target_properties(treadle_mat PROPERTIES OUTPUT_NAME treadle-mat)
target_compile_definitions(treadle_mat PRIVATE ZLIB_CONST)
target_link_libraries(treadle_mat PRIVATE treadle::treadle treadle_internal fmt::fmt ZLIB::ZLIB
                      treadle_matio)
treadle_join(treadle_mat)
