find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(Catch)

add_executable(hullproof-tests)
hullproof_add_sources(hullproof-tests)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The time goes into compiling the tests, not into running them.
target_compile_options(hullproof-tests PRIVATE -O0 -fopenmp-simd)
target_compile_definitions(hullproof-tests PRIVATE CATCH_CONFIG_FAST_COMPILE ONNX_ML=1
                           ONNX_NAMESPACE=onnx)
target_include_directories(hullproof-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hullproof-tests PRIVATE hullproof::hullproof Catch2::Catch2 rapidcheck
                      hullproof::onnx_proto protobuf::libprotobuf)
catch_discover_tests(hullproof-tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 LABELS quick)

# The programs and the Python package as a user runs them: one CTest test a pytest file.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py)
if(HULLPROOF_PYTHON)
  file(GLOB of_package CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/test_*.py)
  list(APPEND scripts ${of_package})
endif()
foreach(script ${scripts})
  add_test(NAME ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND Python3::Interpreter -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${script} PROPERTIES ENVIRONMENT
    "HULLPROOF_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()
# Between them, these reach the readers, the jobs and the rules, in a few seconds each.
set(quick_scripts cases categorical check_command checker checker_wording construct endings
    float_claims hunt irrational_weights labels reading released_certificates repair report_regions
    robust table_rows ties vnnlib whole_files classical_models declared_networks masks tolerances
    domains)
list(TRANSFORM quick_scripts REPLACE ".+" "cli/test_\\0.py")
set_tests_properties(${quick_scripts} PROPERTIES LABELS quick)
if(HULLPROOF_PYTHON AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
  # Python is not built with the sanitizer, whose library must load first and find C++'s exceptions.
  # The interpreter does not free its objects at exit.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST ${of_package} APPEND PROPERTY ENVIRONMENT
               "LD_PRELOAD=${asan} libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0)
endif()

# Compiled but not linked, so that the compiler and clang-tidy see the fuzzing harnesses too.
file(GLOB harnesses CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fuzz/*.cpp)
add_library(hullproof-harnesses OBJECT ${harnesses})
set_target_properties(hullproof-harnesses PROPERTIES UNITY_BUILD OFF)
target_compile_options(hullproof-harnesses PRIVATE -O0)
target_link_libraries(hullproof-harnesses PRIVATE hullproof::hullproof)
