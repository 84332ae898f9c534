target_sources(treadle PRIVATE buffer.cpp control_groups.cpp memory.cpp processors.cpp team.cpp)
