# Short names for the CMake commands. Each target first installs the Debian packages that it lacks.
JOBS ?= $(shell nproc)
HULLPROOF_PEERS ?= $(CURDIR)/build-peers
HULLPROOF_LEAN_HOME ?= $(CURDIR)/build-lean
PYTHON ?= /usr/bin/python3
# With WITH_LEAN= the packages are made without building the checker in Lean.
WITH_LEAN ?= lean

.PHONY: programs demo test lean package wheel r manual bench

programs:
	packages/install build
	cmake --preset release -DHULLPROOF_TESTS=OFF -DHULLPROOF_PYTHON=OFF
	cmake --build --preset release -j $(JOBS)

demo: programs
	build/bin/hullproof prove cases/two-spirals/points.csv -o build/two-spirals.json
	build/bin/hullproof-check build/two-spirals.json

test:
	packages/install build python test
	cmake --preset release -DHULLPROOF_TESTS=ON -DHULLPROOF_PYTHON=ON
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)

# Without a lake on the path, Lean is installed from conda-forge.
lean: export PATH := $(PATH):$(HULLPROOF_LEAN_HOME)/bin
lean:
	command -v lake >/dev/null || packages/install-peers $(HULLPROOF_LEAN_HOME) lean4=4.33
	cd checkers/lean && env lake build --wfail && env lake env lean Audit.lean
	packages/link-lean build/bin/hullproof-check-lean

package: programs $(WITH_LEAN)
	packages/install package
	cd build && cpack

# For the Python in PYTHON. Without an auditwheel on the path, it is installed from conda-forge.
wheel: export PATH := $(PATH):$(HULLPROOF_PEERS)/bin
wheel: $(WITH_LEAN)
	packages/install build python wheel
	command -v auditwheel >/dev/null || packages/install-peers $(HULLPROOF_PEERS) auditwheel patchelf
	rm -rf build-pip/wheel build-pip/setuptools
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(PYTHON) -m pip wheel -v --no-cache-dir --no-deps --no-build-isolation -w build-pip/wheel .
	packages/bundle build-pip/wheel/*.whl dist

# Into the first of R's libraries, which R_LIBS can name.
r: programs
	packages/install r
	HULLPROOF_BUILD=$(CURDIR)/build MAKEFLAGS=-j$(JOBS) R CMD INSTALL --preclean --clean r

# The Python reference is read from the package, so that is built first.
manual:
	packages/install build python docs
	cmake --preset release -DHULLPROOF_PYTHON=ON
	cmake --build --preset release -j $(JOBS)
	PYTHONPATH=build/python /usr/bin/python3 -m sphinx -q -W --keep-going -c docs/site -d build/manual-cache . build/manual

bench: programs
	packages/install bench
	test -x $(HULLPROOF_PEERS)/bin/soplex || packages/install-peers $(HULLPROOF_PEERS) soplex highs onnxruntime
	test -x $(HULLPROOF_PEERS)/bin/Rscript || packages/install-peers $(HULLPROOF_PEERS) r-detectseparation
	cmake --preset release -DHULLPROOF_BENCH=ON
	cmake --build --preset release -j $(JOBS)
	HULLPROOF_PEERS=$(HULLPROOF_PEERS) /usr/bin/python3 bench/run.py $(ARGS)
