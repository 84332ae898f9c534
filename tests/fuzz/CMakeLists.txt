# Only what reads files is compiled, which takes a fifth of the time.
get_target_property(sources treadle SOURCES)
list(FILTER sources INCLUDE REGEX "/src/(core|io|layout|scan)/|/sparse/(assemble|csr|rows|symmetry|transpose)")
add_library(fuzzed STATIC ${sources})
foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
  set_target_properties(fuzzed PROPERTIES ${property} $<TARGET_PROPERTY:treadle,${property}>)
endforeach()
target_compile_features(fuzzed PUBLIC cxx_std_20)
target_link_libraries(fuzzed PUBLIC treadle_internal OpenMP::OpenMP_CXX hwy::hwy fmt::fmt
                      FastFloat::fast_float LibArchive::LibArchive ZLIB::ZLIB)

set(room_for _ZN7treadle6detail8room_forEdSt8optionalIlE)  # of core/os/memory.hpp

add_custom_target(fuzzers)
foreach(parser archive boeing coordinates market npy petsc table zip)
  add_executable(fuzz_${parser} target.cpp)
  target_compile_definitions(fuzz_${parser} PRIVATE TREADLE_FUZZED="${parser}"
                             TREADLE_WRAPPED_ROOM_FOR=__wrap_${room_for})
  target_include_directories(fuzz_${parser} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer LINKER:--wrap=${room_for})
  add_dependencies(fuzzers fuzz_${parser})
endforeach()
