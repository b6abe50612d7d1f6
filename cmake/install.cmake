# The programs, the libraries for find_package(hullproof), the manual, and a .deb of them all.
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hullproof)

install(TARGETS hullproof-cli hullproof-check)
hullproof_install_lean_checker(${CMAKE_INSTALL_BINDIR})
foreach(target hullproof-checker hullproof)
  install(TARGETS ${target} EXPORT ${target}-targets)
  install(EXPORT ${target}-targets NAMESPACE hullproof:: DESTINATION ${config_folder})
endforeach()
install(DIRECTORY include/hullproof checkers/include/hullproof_check TYPE INCLUDE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/public-headers.txt)
file(STRINGS cmake/public-headers.txt public_headers)
foreach(header ${public_headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES lib/hullproof/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hullproof/${folder})
endforeach()
write_basic_package_version_file(hullproof-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hullproof-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/hullproof-config-version.cmake
        DESTINATION ${config_folder})
install(FILES docs/hullproof.1 docs/hullproof-check.1 docs/hullproof-check-lean.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs cases conjectures examples TYPE DOC PATTERN *.1 EXCLUDE
        PATTERN site EXCLUDE)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)
install(FILES checkers/LICENSE TYPE DOC RENAME LICENSE.checker)

# dpkg-shlibdeps finds what the programs need. The static libraries need the packages that built
# them, and only if a client links them.
file(STRINGS packages/build.txt development_packages REGEX "-dev$")
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hullproof developers")
set(CPACK_PACKAGE_DESCRIPTION "Decides separability, builds rectifier networks and audits them in
exact arithmetic, and writes certificates that an independent checker verifies.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libblis4-serial)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
