treadle_add_joined(core communicator.cpp halo.cpp index_map.cpp partition.cpp)
