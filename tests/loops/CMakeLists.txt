treadle_add_tests(loops command_test.cpp everyday_test.cpp explain_test.cpp inspection_test.cpp
                  ordinary_c_test.cpp programs_test.cpp random_bodies_test.cpp
                  random_nests_test.cpp refusal_test.cpp samples_test.cpp steps_test.cpp
                  summary_traps_test.cpp surroundings_test.cpp traps_test.cpp verify_test.cpp)
find_program(TREADLE_CLANG clang-19)
add_dependencies(loops_tests treadle_loops_cli)
target_link_libraries(loops_tests PRIVATE treadle_loops)
target_compile_definitions(loops_tests PRIVATE
                           TREADLE_LOOPS_PROGRAM="$<TARGET_FILE:treadle_loops_cli>"
                           TREADLE_CLANG="$<$<BOOL:${TREADLE_CLANG}>:${TREADLE_CLANG}>"
                           TREADLE_LOOP_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
                           TREADLE_LOOP_KERNELS="${PROJECT_SOURCE_DIR}/bench/loops/kernels")
