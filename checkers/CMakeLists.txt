# Builds alone too: cmake -S checkers -B build-checker
cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION release)
project(hullproof-checker VERSION ${release} LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_library(HULLPROOF_gmp_LIBRARY gmp REQUIRED)
find_library(HULLPROOF_gmpxx_LIBRARY gmpxx REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(hullproof-checker STATIC ${sources})
add_library(hullproof::checker ALIAS hullproof-checker)
set_target_properties(hullproof-checker PROPERTIES EXPORT_NAME checker UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(hullproof-checker PUBLIC cxx_std_20)
# At -O2, GCC leaves the dot product's loop scalar.
target_compile_options(hullproof-checker PRIVATE -ftree-vectorize)
target_include_directories(hullproof-checker PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(hullproof-checker PRIVATE src)
target_link_libraries(hullproof-checker
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE ${HULLPROOF_gmpxx_LIBRARY} ${HULLPROOF_gmp_LIBRARY} ZLIB::ZLIB Threads::Threads)

add_executable(hullproof-check main.cpp)
target_compile_definitions(hullproof-check PRIVATE HULLPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(hullproof-check PRIVATE hullproof::checker)

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS hullproof-check)
endif()
