# The first group is all that a device needs, so a program that solves only there links no BLAS.
treadle_add_joined(solve_anywhere boundary.cpp checks.cpp climb.cpp correction.cpp examination.cpp
                   facts.cpp iteration.cpp ladder.cpp one_solve.cpp outcome.cpp
                   precise_iterate.cpp precise_matrix.cpp refinement.cpp report.cpp row_weights.cpp
                   stage.cpp stages.cpp)
treadle_add_joined(solve_on_host cholesky_stage.cpp factored.cpp gathered_stage.cpp host_methods.cpp
                   host_stage.cpp host_system.cpp qr_inverse.cpp solver.cpp solver_state.cpp)
