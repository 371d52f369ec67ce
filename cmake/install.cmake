# Installs the libraries and headers, with the files through which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpsmith)

install(TARGETS warpsmith warpsmith_static EXPORT warpsmithTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT warpsmithTargets NAMESPACE warpsmith:: DESTINATION ${package_folder})
write_basic_package_version_file(warpsmithConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/warpsmithConfig.cmake ${PROJECT_BINARY_DIR}/warpsmithConfigVersion.cmake
  DESTINATION ${package_folder})

# Paths in the pkg-config file are relative to it, so the prefix may be chosen when installing.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/warpsmith.pc.in warpsmith.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/warpsmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
