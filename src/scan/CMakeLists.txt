target_sources(treadle PRIVATE arrays.cpp balance.cpp euler_tour.cpp list_ranking.cpp
               running_totals.cpp simd/kernels.cpp)
