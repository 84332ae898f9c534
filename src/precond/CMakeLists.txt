target_sources(treadle PRIVATE jacobi.cpp)
