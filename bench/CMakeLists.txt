add_executable(cgal-peer cgal_peer.cpp)
target_link_libraries(cgal-peer PRIVATE hullproof::mpfr hullproof::gmpxx hullproof::gmp)
