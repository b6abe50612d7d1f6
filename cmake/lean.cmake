# Installs the checker in Lean into a folder, if it has been built. CMake does not build it. The
# installed program must not look for its libraries in Lean's own folder.
function(hullproof_install_lean_checker folder)
  install(PROGRAMS ${HULLPROOF_LEAN_CHECKER} DESTINATION ${folder} OPTIONAL ${ARGN})
  install(CODE "
    cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${folder}\" hullproof-check-lean OUTPUT_VARIABLE program)
    if(EXISTS \"${HULLPROOF_LEAN_CHECKER}\")
      file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${program}\")
    endif()" ${ARGN})
endfunction()
