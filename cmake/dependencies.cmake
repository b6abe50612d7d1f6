# The libraries that the hullproof library links. The installed package reads this file too.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

foreach(name gmp gmpxx mpfr flint glpk onnx_proto blis)
  if(NOT TARGET hullproof::${name})
    find_library(HULLPROOF_${name}_LIBRARY ${name} REQUIRED)
    add_library(hullproof::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(hullproof::${name} PROPERTIES
                          IMPORTED_LOCATION ${HULLPROOF_${name}_LIBRARY})
  endif()
endforeach()
