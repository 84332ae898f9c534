# The tests build these a second time, for an emulated device.
set(cuda_host_sources matrix.cpp runtime.cpp solver.cpp formats/choice.cpp formats/merge_path.cpp
    formats/sell_layout.cpp)
set(cuda_kernel_sources executor.cu scan_file.cu tally.cu formats/merge_csr.cu formats/sell.cu)
list(TRANSFORM cuda_host_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
list(TRANSFORM cuda_kernel_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
