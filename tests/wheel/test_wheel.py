"""The installed wheel stands alone. .ci/packages runs this with the Python that has it."""

import re
import signal
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import hullproof

FILES = [Path(file.locate()).resolve() for file in files("hullproof")]
LIBRARIES = [path for path in FILES if path.parent.name == "hullproof.libs"]
BIN = Path(sys.executable).parent
#: What manylinux lets a wheel take from the system, as far as this one does.
SYSTEM = {"libc", "libdl", "libgcc_s", "libm", "libpthread", "libstdc++", "libz"}


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_every_library_comes_from_the_wheel():
    binaries = [path for path in FILES if path.read_bytes().startswith(b"\x7fELF")]
    ours = [path for path in binaries if path not in LIBRARIES]
    assert sorted(path.name.split(".")[0] for path in ours) == [
        "_core",
        "hullproof",
        "hullproof-check",
        "hullproof-check-lean",
    ]
    loaded = {
        Path(path).resolve()
        for binary in ours
        for name, path in re.findall(r"(\S+) => (\S+)", run("ldd", binary))
        if name.split(".")[0] not in SYSTEM
    }
    assert loaded == set(LIBRARIES)


def test_every_library_has_its_licence():
    notices = {path.stem for path in FILES if path.parent.name == "licenses"}
    assert LIBRARIES
    for library in LIBRARIES:
        # libicudata-0123abcd.so.72.1 comes from libicu72, and libonnx_proto from libonnx1.
        assert any(notice.startswith(library.name.split("-")[0][:6]) for notice in notices), (
            library.name
        )


def test_the_programs_and_the_package_read_each_other(tmp_path):
    # The two spellings of é are one class only if ICU has its data.
    (tmp_path / "p.csv").write_text("0,0,\u00e9\n1,1,e\u0301\n0,1,b\n1,0,b\n", encoding="utf-8")
    alone = {"cwd": tmp_path, "env": {}}
    said = run(BIN / "hullproof", "prove", "p.csv", "--export", "n.onnx", "-o", "c.json", **alone)
    assert "2 classes" in said and "Theorem 2 holds" in said
    assert hullproof.check(tmp_path / "c.json", network=tmp_path / "n.onnx")
    hullproof.prove([[0], [1], [2], [3]], ["a", "b", "a", "b"]).save(tmp_path / "d.json")
    assert "Theorem 4 holds" in run(BIN / "hullproof-check", "d.json", **alone)


def test_the_checker_in_lean_is_found_beside_the_others(tmp_path):
    alone = {"cwd": tmp_path, "env": {}}
    found = hullproof.separate([[0], [1]], ["a", "b"], checker="lean")
    found.save(tmp_path / "c.json.gz")
    said = run(BIN / "hullproof-check-lean", "c.json.gz", **alone)
    assert said.splitlines() == [*found.statements, "VERIFIED"]
    said = run(BIN / "hullproof", "check", "c.json.gz", "--checker", "lean", **alone)
    assert said.splitlines() == [*found.statements, "VERIFIED by hullproof-check-lean"]


def test_a_program_keeps_its_exit_status(tmp_path):
    assert subprocess.run([BIN / "hullproof", "separate", tmp_path / "none.csv"]).returncode == 2


def test_a_closed_pipe_ends_a_program(tmp_path):
    hullproof.separate([[0], [1]], ["a", "b"]).save(tmp_path / "c.json")
    with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
        reader.wait()
        ended = subprocess.run([BIN / "hullproof-check", tmp_path / "c.json"], stdout=reader.stdin)
    assert ended.returncode == -signal.SIGPIPE
