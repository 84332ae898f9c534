target_sources(treadle PRIVATE
  compressed_rows.cpp
  dictionary.cpp
  blocks.cpp block_pattern.cpp lower_chunks.cpp nodes.cpp simd/blocks_kernel.cpp
  diagonals.cpp diagonal_survey.cpp simd/diagonals_kernel.cpp
  panels.cpp panel_pattern.cpp
  slices.cpp slice_layout.cpp simd/slices_kernel.cpp)
