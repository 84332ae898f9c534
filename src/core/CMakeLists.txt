treadle_add_joined(core buffer.cpp supervision.cpp task_graph.cpp team.cpp threads.cpp
                   os/control_groups.cpp os/memory.cpp os/processors.cpp)
