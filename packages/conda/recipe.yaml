# The Python package and the three programs, on conda-forge's libraries: see docs/install.md.
package:
  name: hullproof
  # That of checkers/VERSION, which rattler-build can read only as an experiment. A test compares them.
  version: 0.3.0

source:
  path: ../..

build:
  skip: not linux
  script:
    # Only Protobuf's own CMake files name the Abseil libraries that it needs.
    - export CMAKE_ARGS="$CMAKE_ARGS -DCMAKE_FIND_PACKAGE_PREFER_CONFIG=ON"
    - export CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
    - (cd checkers/lean && LEAN_NUM_THREADS=$CPU_COUNT lake build --wfail && lake env lean Audit.lean)
    - export CMAKE_ARGS="$CMAKE_ARGS -DHULLPROOF_LEAN_CHECKER=$PWD/checkers/lean/.lake/build/bin/hullproof-check-lean"
    - $PYTHON -m pip install --no-deps --no-build-isolation -v .
  python:
    entry_points:
      - hullproof = hullproof_programs:hullproof
      - hullproof-check = hullproof_programs:hullproof_check
      - hullproof-check-lean = hullproof_programs:hullproof_check_lean

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - lean4 4.33.*
    - ninja
    - patchelf
  host:
    - python
    - pip
    - setuptools >=64
    - pybind11
    - blis
    - cgal-cpp
    - cli11
    - eigen 3.4.*
    - fmt
    - glpk
    - gmp
    - icu
    - libabseil
    - libboost-headers
    - libflint
    - libhwy
    - libonnx
    - libprotobuf
    - libuv
    - mpfr
    - nlohmann_json
    - tbb-devel
    - zlib
  run:
    - blis
    - gzip
    - python

tests:
  - files:
      source: [cases/xor/points.csv]
    script:
      - hullproof --version | grep -F $PKG_VERSION
      - hullproof prove cases/xor/points.csv --export xor.onnx -o xor.json
      - hullproof-check xor.json
      - hullproof-check-lean xor.json
      - hullproof separate cases/xor/points.csv --checker lean
      - hullproof check xor.json --data cases/xor/points.csv --network xor.onnx
      - python -c "import hullproof; assert hullproof.prove([[0], [1], [2]], ['a', 'b', 'a'])"

about:
  summary: Exact, certified answers about separability and ReLU networks
  license: GPL-3.0-or-later
  license_file: [LICENSE]
