# Short names for the CMake commands. Each target first installs the Debian packages that it lacks.
JOBS ?= $(shell nproc)

.PHONY: programs demo test

programs:
	packages/install build
	cmake --preset release -DHULLPROOF_TESTS=OFF
	cmake --build --preset release -j $(JOBS)

demo: programs
	build/bin/hullproof prove cases/two-spirals/points.csv -o build/two-spirals.json
	build/bin/hullproof-check build/two-spirals.json

test:
	packages/install build test
	cmake --preset release -DHULLPROOF_TESTS=ON
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)
