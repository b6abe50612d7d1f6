add_library(hullproof-checker INTERFACE)
add_library(hullproof::checker ALIAS hullproof-checker)
target_include_directories(hullproof-checker INTERFACE include)
