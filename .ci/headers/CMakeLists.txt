# Compiles each header of an installed hullproof alone.
cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)
find_package(hullproof REQUIRED)
# A few headers of the searches hold Eigen's matrices.
find_package(Eigen3 REQUIRED NO_MODULE)

get_target_property(folders hullproof::hullproof INTERFACE_INCLUDE_DIRECTORIES)
list(GET folders 0 root)
file(GLOB_RECURSE headers RELATIVE ${root} ${root}/hullproof/*.hpp ${root}/hullproof_check/*.hpp)
add_library(headers OBJECT)
foreach(header ${headers})
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE ${PROJECT_BINARY_DIR}/${header}.cpp)
endforeach()
target_compile_options(headers PRIVATE -fsyntax-only)
target_link_libraries(headers PRIVATE hullproof::hullproof Eigen3::Eigen)
