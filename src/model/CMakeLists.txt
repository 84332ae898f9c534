treadle_add_joined(model block_cycles.cpp node_speeds.cpp planner.cpp volumes.cpp)
