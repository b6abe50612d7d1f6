find_package(CLI11 REQUIRED)

add_executable(hullproof-cli)
hullproof_add_sources(hullproof-cli)
set_target_properties(hullproof-cli PROPERTIES OUTPUT_NAME hullproof)
target_compile_definitions(hullproof-cli PRIVATE HULLPROOF_VERSION="${PROJECT_VERSION}")
target_include_directories(hullproof-cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hullproof-cli PRIVATE hullproof::hullproof CLI11::CLI11)
