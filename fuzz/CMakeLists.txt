# libFuzzer harnesses, with the parsers under sanitizers. ./run builds and starts one.
cmake_minimum_required(VERSION 3.25)
project(hullproof-fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(.. hullproof EXCLUDE_FROM_ALL)

# The searches would take many minutes to compile this way, and no parser calls them.
get_target_property(sources hullproof SOURCES)
list(FILTER sources INCLUDE REGEX "/(run|simd|model|floats|io)/|\
/(number|numeral|weights|enclosure|precision|wording|certificate|encoding|decoding|network_file|\
packed_points|float_claims|comparison|answer_text|assignment|competition_files|\
instance_list)\\.cpp")
set_target_properties(hullproof PROPERTIES SOURCES "${sources}")
# Those files also have functions that do call a search. If a parser reaches one, its harness fails.
add_link_options(LINKER:--unresolved-symbols=ignore-in-object-files,--export-dynamic)

foreach(harness answers certificate network points property)
  add_executable(fuzz-${harness} ${harness}.cpp)
  target_link_libraries(fuzz-${harness} PRIVATE hullproof::hullproof)
endforeach()
