treadle_add_joined(direct dense_inverse.cpp lu.cpp superlu.cpp)
