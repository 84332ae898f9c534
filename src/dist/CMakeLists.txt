treadle_add_joined(dist algebra.cpp blocks.cpp cells.cpp column_weights.cpp components.cpp
                   faults.cpp host_matrix.cpp layout.cpp migration.cpp node_layout.cpp numbering.cpp
                   overlap.cpp redistribute.cpp repartition.cpp)
