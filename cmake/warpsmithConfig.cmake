# Defines warpsmith::warpsmith, the shared library, and warpsmith::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/warpsmithTargets.cmake")
