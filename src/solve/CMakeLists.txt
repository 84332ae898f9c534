treadle_add_joined(solve checks.cpp diagnostics.cpp dirichlet.cpp iteration.cpp prepared_matrix.cpp
                   properties.cpp report.cpp row_weights.cpp run_attempts.cpp settings.cpp setup.cpp
                   setup_cache.cpp solve_once.cpp solver.cpp solver_core.cpp strategy.cpp system.cpp
                   two_way_solver.cpp)
treadle_add_joined(refinement refinement/correction.cpp refinement/precise_iterate.cpp
                   refinement/precise_matrix.cpp refinement/refinement.cpp)
target_sources(treadle PRIVATE host_tables.cpp)
