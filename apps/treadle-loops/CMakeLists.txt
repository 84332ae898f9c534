treadle_require(CLI11 libcli11-dev cli11 CONFIG)

# Two files are compiled again, so that the program loads none of the solvers' libraries.
add_library(treadle_loops_borrowed OBJECT ../treadle/output/svg.cpp
            ${PROJECT_SOURCE_DIR}/src/io/bytes/output_file.cpp)
target_include_directories(treadle_loops_borrowed PUBLIC ../treadle)
target_link_libraries(treadle_loops_borrowed PRIVATE treadle_loops)

add_executable(treadle_loops_cli json.cpp main.cpp plot.cpp table.cpp text.cpp)
set_target_properties(treadle_loops_cli PROPERTIES OUTPUT_NAME treadle-loops
                      UNITY_BUILD ${TREADLE_UNITY_BUILD})
target_compile_definitions(treadle_loops_cli PRIVATE TREADLE_VERSION="${PROJECT_VERSION}")
target_compile_options(treadle_loops_cli PRIVATE -O0) # slow to optimise, and runs once
target_link_libraries(treadle_loops_cli PRIVATE treadle_loops treadle_loops_borrowed CLI11::CLI11
                      nlohmann_json::nlohmann_json)
