find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_path(HULLPROOF_HIGHWAY_HEADERS hwy/highway.h REQUIRED)

add_library(hullproof STATIC)
add_library(hullproof::hullproof ALIAS hullproof)
hullproof_add_sources(hullproof)
target_compile_features(hullproof PUBLIC cxx_std_20)
target_compile_options(hullproof PRIVATE -fopenmp-simd)
target_compile_definitions(hullproof PRIVATE EIGEN_USE_BLAS ONNX_ML=1 ONNX_NAMESPACE=onnx
                           HULLPROOF_VERSION="${PROJECT_VERSION}")
target_include_directories(hullproof PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(hullproof SYSTEM PRIVATE ${HULLPROOF_HIGHWAY_HEADERS})
target_link_libraries(hullproof
  PUBLIC hullproof::checker hullproof::gmpxx hullproof::gmp nlohmann_json::nlohmann_json fmt::fmt
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> hullproof::flint hullproof::mpfr hullproof::glpk
          hullproof::onnx_proto hullproof::blis protobuf::libprotobuf
          ICU::i18n ICU::uc TBB::tbb ZLIB::ZLIB)
