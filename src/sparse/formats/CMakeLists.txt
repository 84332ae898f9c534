target_sources(treadle PRIVATE
  compressed_rows.cpp
  dictionary.cpp
  blocks.cpp block_pattern.cpp lower_chunks.cpp nodes.cpp simd/blocks_kernel.cpp
  diagonals.cpp diagonal_survey.cpp simd/diagonals_kernel.cpp
  panels.cpp panel_pattern.cpp
  slices.cpp slice_layout.cpp simd/slices_kernel.cpp)

# Each kernel has one copy for any number of threads, so it may fuse.
set_source_files_properties(simd/blocks_kernel.cpp simd/diagonals_kernel.cpp simd/slices_kernel.cpp
                            TARGET_DIRECTORY treadle PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
