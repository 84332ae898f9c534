target_link_libraries(treadle PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>
                      LibArchive::LibArchive ZLIB::ZLIB)
target_compile_definitions(treadle PRIVATE ZLIB_CONST)

# Apart and unoptimised, since nlohmann/json is slow to compile and this runs once.
target_sources(treadle PRIVATE machine_file.cpp)
set_source_files_properties(machine_file.cpp TARGET_DIRECTORY treadle PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(treadle PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

treadle_add_joined(io
  dense.cpp load.cpp reading.cpp recognise.cpp save.cpp stored_arrays.cpp triangle.cpp unpack.cpp
  scan_file.cpp writing.cpp
  bytes/archive.cpp bytes/input_file.cpp bytes/output_file.cpp bytes/stream.cpp
  bytes/subprocess.cpp
  columns/cells.cpp columns/column_reader.cpp columns/column_writer.cpp columns/key_reader.cpp
  formats/boeing_header.cpp formats/boeing_read.cpp
  formats/column.cpp formats/coordinates_read.cpp formats/coordinates_write.cpp formats/edges.cpp
  formats/market_header.cpp formats/market_part.cpp
  formats/market_read.cpp formats/market_write.cpp formats/matlab.cpp
  formats/npy.cpp formats/npy_header.cpp formats/npz_read.cpp formats/npz_write.cpp
  formats/petsc_read.cpp formats/petsc_scalar.cpp
  formats/petsc_write.cpp formats/table.cpp
  text/counts.cpp text/fortran_format.cpp text/fortran_numbers.cpp text/lines.cpp text/numerals.cpp
  text/skipped_lines.cpp text/table_layout.cpp text/table_text.cpp text/values.cpp
  text/words.cpp)
