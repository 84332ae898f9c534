target_sources(treadle PRIVATE checks.cpp outcome.cpp report.cpp setup.cpp solver.cpp)
