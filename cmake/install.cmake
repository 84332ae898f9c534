include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/treadle)

install(DIRECTORY include/treadle TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

# A file for each library, so that only the components that are asked for need their dependencies.
foreach(library treadle treadle_c treadle_cuda treadle_eigen treadle_mpi)
  if(TARGET ${library})
    install(TARGETS ${library} EXPORT ${library}-targets
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${library}-targets NAMESPACE treadle:: DESTINATION ${package_folder})
  endif()
endforeach()

foreach(program treadle_cli treadle_cuda_cli treadle_loops_cli treadle_mat treadle_mpi_cli)
  if(TARGET ${program})
    install(TARGETS ${program})
    # Keeps libraries outside the system's folders, such as conda's, within reach.
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()
set_target_properties(treadle_c PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The interface only grows, so any later release will do.
write_basic_package_version_file(treadle-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/dependencies.cmake cmake/require.cmake cmake/treadle-config.cmake
              ${PROJECT_BINARY_DIR}/treadle-config-version.cmake
        DESTINATION ${package_folder})
