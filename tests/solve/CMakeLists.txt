# The layers below the solver share its program, since each takes long to compile.
treadle_add_tests(solve accuracy_test.cpp choice_test.cpp cholesky_choice_test.cpp dirichlet_test.cpp
                  file_test.cpp honesty_test.cpp least_squares_test.cpp lu_test.cpp methods_test.cpp
                  model_problems_test.cpp multigrid_test.cpp operator_test.cpp precondition_test.cpp
                  refusal_test.cpp solver_test.cpp tolerance_test.cpp update_test.cpp
                  adjoint_test.cpp ldlt_test.cpp ../direct/direct_solver_test.cpp
                  ../krylov/pass_test.cpp ../precond/amg_test.cpp)
target_compile_definitions(solve_tests PRIVATE
                           TREADLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
