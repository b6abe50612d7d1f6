cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES CXX)

set(HULLPROOF_GIT "" CACHE STRING "A git URL to build hullproof from, if it is not installed")
if(HULLPROOF_GIT)
  include(FetchContent)
  FetchContent_Declare(hullproof GIT_REPOSITORY ${HULLPROOF_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(hullproof)
else()
  find_package(hullproof REQUIRED)
endif()

add_executable(prove-xor prove_xor.cpp)
target_link_libraries(prove-xor PRIVATE hullproof::hullproof)

add_executable(separate-file separate_file.cpp)
target_link_libraries(separate-file PRIVATE hullproof::hullproof)

add_executable(verify verify.cpp)
target_link_libraries(verify PRIVATE hullproof::checker)
