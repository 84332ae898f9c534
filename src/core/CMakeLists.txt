target_sources(treadle PRIVATE buffer.cpp processors.cpp team.cpp)
