find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

include(extension/sources.cmake)
# STABLE_ABI takes effect only where the wheel asks for it, through wheel.py-api.
nanobind_add_module(treadle_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${bindings} ${scans})
target_link_libraries(treadle_python PRIVATE treadle::treadle treadle_internal fmt::fmt)
target_compile_definitions(treadle_python PRIVATE TREADLE_VERSION="${PROJECT_VERSION}")
# As in the library, for the same bits at any thread count.
target_compile_options(treadle_python PRIVATE -ffp-contract=off)
target_link_options(treadle_python PRIVATE LINKER:--exclude-libs,ALL)
set_source_files_properties(${bindings} PROPERTIES UNITY_GROUP bindings)
set_target_properties(treadle_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY treadle
                      UNITY_BUILD ${TREADLE_UNITY_BUILD} UNITY_BUILD_MODE GROUP
                      INSTALL_RPATH_USE_LINK_PATH ON)
foreach(runtime nanobind-static nanobind-static-abi3)
  if(TARGET ${runtime})
    treadle_join(${runtime})
  endif()
endforeach()

if(SKBUILD)
  install(TARGETS treadle_python DESTINATION treadle)
endif()

if(TREADLE_BUNDLED_LICENSES)
  set(licenses ${SKBUILD_METADATA_DIR}/licenses/bundled)
  install(DIRECTORY ${TREADLE_BUNDLED_LICENSES}/ DESTINATION ${licenses})
  file(GLOB nanobind_license ${NB_DIR}-*.dist-info/licenses/LICENSE)
  install(FILES ${nanobind_license} DESTINATION ${licenses}/nanobind)
  # nanobind's hash table has its licence only at the top of its header.
  file(READ ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h header)
  string(REGEX REPLACE "\\*/.*" "*/\n" notice "${header}")
  file(CONFIGURE OUTPUT robin_map/LICENSE CONTENT "${notice}" @ONLY)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/robin_map DESTINATION ${licenses})
endif()

# With these beside the module, this build folder can go on PYTHONPATH.
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} treadle/*.py*)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/treadle)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
       SYMBOLIC)
endforeach()
