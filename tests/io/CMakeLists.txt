treadle_add_tests(io
  arrays_test.cpp boeing_test.cpp containers_test.cpp conversion_test.cpp coordinates_test.cpp
  files.cpp market_test.cpp petsc_test.cpp
  machine_file_test.cpp samples_test.cpp scan_file_test.cpp stored_zip_test.cpp table_test.cpp write_test.cpp)
target_compile_definitions(io_tests PRIVATE TREADLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(io_tests PRIVATE LibArchive::LibArchive)
