# The tests build these again, under ThreadSanitizer.
set(core_sources buffer.cpp numbering.cpp supervision.cpp task_graph.cpp team.cpp thread_pool.cpp
    threads.cpp os/affinity.cpp os/control_groups.cpp os/launcher.cpp os/memory.cpp
    os/processors.cpp)
list(TRANSFORM core_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
