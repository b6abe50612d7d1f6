find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

set(HULLPROOF_PYTHON_FOLDER ${CMAKE_CURRENT_BINARY_DIR}/hullproof
    CACHE PATH "Where the package is put together")

pybind11_add_module(hullproof-python NO_EXTRAS)
hullproof_add_sources(hullproof-python)
set_target_properties(hullproof-python PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY ${HULLPROOF_PYTHON_FOLDER})
# The bindings only convert values, so the time goes into compiling them.
target_compile_options(hullproof-python PRIVATE -O1)
target_compile_definitions(hullproof-python PRIVATE HULLPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(hullproof-python PRIVATE hullproof::hullproof)

file(MAKE_DIRECTORY ${HULLPROOF_PYTHON_FOLDER})
file(GLOB files CONFIGURE_DEPENDS hullproof/*.py hullproof/*.pyi hullproof/py.typed)
foreach(file ${files})
  configure_file(${file} ${HULLPROOF_PYTHON_FOLDER}/ COPYONLY)
endforeach()

# What setup.py adds to the Python files.
install(TARGETS hullproof-python DESTINATION hullproof COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS hullproof-cli hullproof-check DESTINATION hullproof_programs
        COMPONENT python EXCLUDE_FROM_ALL)
hullproof_install_lean_checker(hullproof_programs COMPONENT python EXCLUDE_FROM_ALL)
