cmake_minimum_required(VERSION 3.25)
project(hullproof VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact, certified answers about separability and ReLU networks")

option(HULLPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/sources.cmake)

add_subdirectory(checkers)
add_subdirectory(lib)
add_subdirectory(cli)
if(HULLPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
