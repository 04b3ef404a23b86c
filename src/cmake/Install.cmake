# The library, the header, the tool, a CMake package and a pkg-config file. All can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/glia)
install(TARGETS glia EXPORT glia-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/glia.h TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(GLIA_BUILD_TOOL)
  install(TARGETS glia_tool)
  install(FILES ${PROJECT_BINARY_DIR}/glia.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
endif()

write_basic_package_version_file(glia-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT glia-targets NAMESPACE glia:: DESTINATION ${package_folder})
install(FILES src/cmake/glia-config.cmake ${PROJECT_BINARY_DIR}/glia-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(src/cmake/glia.pc.in glia.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/glia.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
