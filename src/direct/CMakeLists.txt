target_sources(treadle PRIVATE dense_inverse.cpp lu.cpp superlu.cpp)
