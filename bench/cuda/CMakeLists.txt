add_executable(cuda_bench cusparse_layouts.cpp cusparse_product.cpp library_cg.cpp main.cpp
               matrices.cpp matrix_contest.cpp multigrid.cpp scan.cu)
target_link_libraries(cuda_bench PRIVATE bench_harness treadle::cuda CUDA::cublas CUDA::cusparse)
if(TREADLE_QUICK_CHECK)
  treadle_join(cuda_bench)
endif()
