target_sources(treadle PRIVATE simd/sum.cpp)
