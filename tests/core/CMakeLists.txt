set(thread_tests supervision_test.cpp task_graph_test.cpp team_test.cpp thread_pool_test.cpp)
treadle_add_tests(core core_test.cpp processors_test.cpp ${thread_tests})
target_link_libraries(core_tests PRIVATE OpenMP::OpenMP_CXX)

# ThreadSanitizer excludes AddressSanitizer, which debug builds may have. This program's own copy
# of the core takes the place of the library's.
if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  include(${PROJECT_SOURCE_DIR}/src/core/sources.cmake)
  # GCC 12's runtime cannot start where the kernel spreads addresses widely.
  execute_process(COMMAND setarch -R true RESULT_VARIABLE refused ERROR_QUIET)
  if(NOT refused)
    set(CMAKE_CROSSCOMPILING_EMULATOR setarch -R)
  endif()
  set(test_prefix ThreadSanitizer.)
  treadle_add_tests(race ${thread_tests} ${core_sources})
  target_compile_options(race_tests PRIVATE -fsanitize=thread -g1 -Wno-subobject-linkage)
  target_link_options(race_tests PRIVATE -fsanitize=thread)
  target_link_libraries(race_tests PRIVATE OpenMP::OpenMP_CXX)
endif()
