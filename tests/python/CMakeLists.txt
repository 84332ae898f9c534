set(pytest ${Python_EXECUTABLE} -m pytest -q --rootdir=${PROJECT_SOURCE_DIR})

# treadle_add_python_test(NAME COMMAND...)
function(treadle_add_python_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OPENBLAS_NUM_THREADS=1")
endfunction()

file(GLOB files test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  treadle_add_python_test(Python.${name} ${pytest} ${file})
endforeach()
foreach(example adjoint_gradient heat_flow newton_steps pagerank power_flow vibration_modes)
  treadle_add_python_test(Example.${example} ${Python_EXECUTABLE}
                          ${PROJECT_SOURCE_DIR}/examples/${example}.py)
endforeach()
