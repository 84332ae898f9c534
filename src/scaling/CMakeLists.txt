treadle_add_joined(scaling outline.cpp solve_model.cpp solve_planner.cpp)
