treadle_require(CLI11 libcli11-dev cli11 CONFIG)
treadle_require(nlohmann_json nlohmann-json3-dev nlohmann_json CONFIG)

add_executable(treadle_cli arguments.cpp console.cpp files.cpp info.cpp main.cpp multiply.cpp
               scan.cpp solve.cpp summary.cpp)
set_target_properties(treadle_cli PROPERTIES OUTPUT_NAME treadle)
target_link_libraries(treadle_cli PRIVATE treadle::treadle treadle_internal fmt::fmt CLI11::CLI11
                      nlohmann_json::nlohmann_json)

# These two are slow to optimise, and run once.
set_source_files_properties(arguments.cpp summary.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(arguments.cpp PROPERTIES
                            COMPILE_DEFINITIONS TREADLE_VERSION="${PROJECT_VERSION}")
