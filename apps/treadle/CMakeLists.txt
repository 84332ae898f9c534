treadle_require(CLI11 libcli11-dev cli11 CONFIG)
find_package(Threads REQUIRED)

# The command sees only the public headers, so it takes treadle_warnings and not treadle_internal.
# This part is apart, so that tests can draw reports that no solve gives on demand.
add_library(treadle_output STATIC output/console.cpp output/files.cpp output/history_plot.cpp
            output/pattern_plot.cpp output/progress_monitor.cpp output/results.cpp
            output/scaling_plot.cpp output/summary.cpp output/svg.cpp)
target_include_directories(treadle_output PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(treadle_output PUBLIC treadle::treadle treadle_warnings fmt::fmt
                      PRIVATE nlohmann_json::nlohmann_json)

# What the programs for one process and for ranks both need.
add_library(treadle_cli_common STATIC arguments.cpp sibling.cpp commands/interrupt.cpp
            commands/operands.cpp commands/solve_steps.cpp)
target_link_libraries(treadle_cli_common PUBLIC treadle_output Threads::Threads PRIVATE CLI11::CLI11)

# All of a program but where it computes (see device.hpp).
add_library(treadle_commands OBJECT main.cpp commands/convert.cpp commands/info.cpp
            commands/multiply.cpp commands/plan.cpp commands/plan_solve.cpp
            commands/scan.cpp commands/solve.cpp)
target_link_libraries(treadle_commands PUBLIC treadle_cli_common)
treadle_join(treadle_output treadle_cli_common treadle_commands)

add_executable(treadle_cli on_cpu.cpp)
set_target_properties(treadle_cli PROPERTIES OUTPUT_NAME treadle)
target_link_libraries(treadle_cli PRIVATE treadle_commands)

find_path(TREADLE_matio_INCLUDE matio.h)
if(TREADLE_matio_INCLUDE)
  treadle_require_library(matio matio.h libmatio-dev libmatio)
  add_subdirectory(${PROJECT_SOURCE_DIR}/src/io/matio matio)
  add_dependencies(treadle_cli treadle_mat)
else()
  message(STATUS "matio was not found (Debian: libmatio-dev), so treadle will refuse MATLAB files")
endif()

if(TREADLE_CUDA_FOUND)
  add_executable(treadle_cuda_cli on_cuda.cpp)
  set_target_properties(treadle_cuda_cli PROPERTIES OUTPUT_NAME treadle-cuda)
  target_link_libraries(treadle_cuda_cli PRIVATE treadle_commands treadle::cuda)
endif()

if(MPI_FOUND)
  add_executable(treadle_mpi_cli mpi/commands.cpp mpi/join.cpp mpi/main.cpp mpi/node_ranks.cpp)
  set_target_properties(treadle_mpi_cli PROPERTIES OUTPUT_NAME treadle-mpi)
  target_link_libraries(treadle_mpi_cli PRIVATE treadle_cli_common treadle::mpi)
  add_dependencies(treadle_cli treadle_mpi_cli)
  treadle_join(treadle_mpi_cli)
endif()

# These are slow to optimise, and run once.
set_source_files_properties(arguments.cpp output/summary.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(arguments.cpp PROPERTIES
                            COMPILE_DEFINITIONS TREADLE_VERSION="${PROJECT_VERSION}")
