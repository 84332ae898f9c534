target_sources(treadle PRIVATE checks.cpp outcome.cpp report.cpp row_weights.cpp setup.cpp
               solver.cpp)
