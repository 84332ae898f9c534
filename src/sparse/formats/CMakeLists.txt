target_sources(treadle PRIVATE
  merge_csr.cpp
  dictionary.cpp
  clusters.cpp cluster_layout.cpp
  bsr_candidates.cpp bsr_pattern.cpp symmetric_chunks.cpp nodes.cpp simd/bsr_kernel.cpp
  dia.cpp simd/dia_kernel.cpp
  panels.cpp panel_pattern.cpp
  sell.cpp sell_layout.cpp simd/sell_kernel.cpp)

# Each kernel has one copy for any number of threads, so it may use FMA.
set_source_files_properties(simd/bsr_kernel.cpp simd/dia_kernel.cpp simd/sell_kernel.cpp
                            TARGET_DIRECTORY treadle PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
