target_sources(treadle PRIVATE arrays.cpp balance.cpp euler_tour.cpp group_numbers.cpp
               list_ranking.cpp options.cpp running_totals.cpp simd/kernels.cpp)
