# Each example checks its own results, and so is also a test.
foreach(example box_blur concurrent_access factorials gray_code interpolation long_addition)
  add_executable(${example} ${example}.cpp)
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${example} PRIVATE treadle::treadle treadle_internal)
  # They are small, and quicker to run than to optimise.
  target_compile_options(${example} PRIVATE -O0)
  add_test(NAME Example.${example} COMMAND ${example})
endforeach()
