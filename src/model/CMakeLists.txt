treadle_add_joined(model block_cycles.cpp contention.cpp format_speeds.cpp node_speeds.cpp planner.cpp volumes.cpp)
