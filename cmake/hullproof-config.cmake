# find_package(hullproof) gives hullproof::hullproof and hullproof::checker.
# find_package(hullproof COMPONENTS checker) gives the second alone, and looks only for what it needs.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(ZLIB)
find_dependency(nlohmann_json 3.11)
include(${CMAKE_CURRENT_LIST_DIR}/hullproof-checker-targets.cmake)

if(NOT hullproof_FIND_COMPONENTS STREQUAL "checker")
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/hullproof-targets.cmake)
endif()
