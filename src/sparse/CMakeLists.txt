target_sources(treadle PRIVATE
  assemble.cpp csr.cpp matrix.cpp plan.cpp symmetry.cpp transpose.cpp
  formats/compressed_rows.cpp)
target_sources(treadle PRIVATE model_problems.cpp)
