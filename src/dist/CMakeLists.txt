treadle_add_joined(dist algebra.cpp column_weights.cpp components.cpp faults.cpp host_matrix.cpp
                   layout.cpp numbering.cpp redistribute.cpp)
