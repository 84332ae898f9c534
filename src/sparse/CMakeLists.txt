target_sources(treadle PRIVATE
  assemble.cpp csr.cpp locality.cpp matrix.cpp model_problems.cpp plan.cpp symmetry.cpp transpose.cpp)
add_subdirectory(formats)
