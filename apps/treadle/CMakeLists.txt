treadle_require(CLI11 libcli11-dev cli11 CONFIG)
treadle_require(nlohmann_json nlohmann-json3-dev nlohmann_json CONFIG)
find_package(Threads REQUIRED)

# Apart, so that tests can draw reports that no solve gives on demand.
add_library(treadle_presentation STATIC console.cpp history_plot.cpp machine_file.cpp
            pattern_plot.cpp scaling_plot.cpp solve_summary.cpp summary.cpp svg.cpp)
target_include_directories(treadle_presentation INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(treadle_presentation PUBLIC treadle::treadle treadle_internal fmt::fmt
                      PRIVATE nlohmann_json::nlohmann_json)

# What the programs for one process and for ranks both need.
add_library(treadle_operands STATIC arguments.cpp calibration.cpp files.cpp output_checks.cpp
            product_summary.cpp solve_conclusion.cpp solve_progress.cpp solve_vectors.cpp
            worst_column.cpp)
target_link_libraries(treadle_operands PUBLIC treadle_presentation PRIVATE CLI11::CLI11)

# All of a program but where it computes (see device.hpp).
add_library(treadle_commands OBJECT convert.cpp info.cpp interrupt.cpp launch.cpp main.cpp
            multiply.cpp plan.cpp scan.cpp solve.cpp)
target_link_libraries(treadle_commands PUBLIC treadle_operands Threads::Threads)
treadle_join(treadle_presentation treadle_operands treadle_commands)

add_executable(treadle_cli on_cpu.cpp)
set_target_properties(treadle_cli PROPERTIES OUTPUT_NAME treadle)
target_link_libraries(treadle_cli PRIVATE treadle_commands)

if(TREADLE_CUDA_FOUND)
  add_executable(treadle_cuda_cli on_cuda.cu)
  set_target_properties(treadle_cuda_cli PROPERTIES OUTPUT_NAME treadle-cuda)
  target_link_libraries(treadle_cuda_cli PRIVATE treadle_commands treadle::cuda)
endif()

if(MPI_FOUND)
  add_executable(treadle_mpi_cli mpi_agreement.cpp mpi_calibrate.cpp mpi_layout.cpp mpi_main.cpp
                 mpi_multiply.cpp mpi_operands.cpp mpi_solve.cpp)
  set_target_properties(treadle_mpi_cli PROPERTIES OUTPUT_NAME treadle-mpi)
  target_link_libraries(treadle_mpi_cli PRIVATE treadle_operands treadle::mpi)
  add_dependencies(treadle_cli treadle_mpi_cli)
  treadle_join(treadle_mpi_cli)
endif()

# A threaded OpenBLAS starts threads before main, which slows every command and can hang under
# `ulimit -v`, so Debian's serial one is preferred. The older DT_RPATH, unlike DT_RUNPATH, also
# serves the libraries that a library needs.
cmake_path(REPLACE_FILENAME TREADLE_superlu_LIBRARY openblas-serial OUTPUT_VARIABLE serial_blas)
if(EXISTS ${serial_blas}/libblas.so.3)
  target_link_options(treadle_operands INTERFACE LINKER:--disable-new-dtags,-rpath,${serial_blas})
  # The linker sees the system's libblas, and must find the OpenBLAS that goes with that.
  target_link_options(treadle_operands INTERFACE LINKER:-rpath-link,${serial_blas}/..)
  target_compile_definitions(treadle_presentation INTERFACE TREADLE_SERIAL_BLAS) # for the tests
endif()

# These are slow to optimise, and run once.
set_source_files_properties(arguments.cpp machine_file.cpp summary.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(arguments.cpp PROPERTIES
                            COMPILE_DEFINITIONS TREADLE_VERSION="${PROJECT_VERSION}")
