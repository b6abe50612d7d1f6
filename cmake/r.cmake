# The flags with which R compiles its package against the library of this build. r/configure takes them.
get_target_property(r_dependencies hullproof LINK_LIBRARIES)
set(r_libraries "")
foreach(target hullproof ${r_dependencies})
  if(TARGET ${target})
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
      string(APPEND r_libraries " $<TARGET_LINKER_FILE:${target}>")
    endif()
  endif()
endforeach()
set(r_folders "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:hullproof,INTERFACE_INCLUDE_DIRECTORIES>>")
file(GENERATE OUTPUT r.mk CONTENT
"CXX_STD = CXX20
PKG_CPPFLAGS = -I$<JOIN:$<FILTER:${r_folders},EXCLUDE,^(/usr/include)?$>, -I>
PKG_LIBS =${r_libraries}
")
