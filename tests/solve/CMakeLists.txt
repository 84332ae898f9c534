treadle_add_tests(solve file_test.cpp honesty_test.cpp model_problems_test.cpp pass_test.cpp
                  refusal_test.cpp solver_test.cpp)
target_compile_definitions(solve_tests PRIVATE
                           TREADLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
