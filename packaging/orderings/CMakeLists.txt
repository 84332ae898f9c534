# The orderings alone. SuiteSparse's own build needs a BLAS, and makes parts that are under the GPL.
cmake_minimum_required(VERSION 3.25)
project(orderings LANGUAGES C)

set(suitesparse ${SOURCES}/suitesparse)
set(config ${suitesparse}/SuiteSparse_config/SuiteSparse_config)
install(FILES ${config}.h TYPE INCLUDE)
foreach(name amd camd colamd)
  string(TOUPPER ${name} folder)
  file(GLOB sources ${suitesparse}/${folder}/Source/*.c)
  add_library(${name} STATIC ${sources} ${config}.c)
  target_include_directories(${name} PRIVATE ${suitesparse}/${folder}/Include
                             ${suitesparse}/SuiteSparse_config)
  install(TARGETS ${name})
  install(FILES ${suitesparse}/${folder}/Include/${name}.h TYPE INCLUDE)
endforeach()
