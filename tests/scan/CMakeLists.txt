treadle_add_tests(scan kernels_test.cpp scan_test.cpp segmented_test.cpp built_on_test.cpp)
