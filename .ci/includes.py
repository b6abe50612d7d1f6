"""Fails on an include that runs against the layers, or that a public header cannot have.

Usage: includes.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

#: A folder of lib/hullproof, with its subfolders, includes only itself and those before it.
#: "" is include/hullproof.
LAYERS = [
    "run",
    "simd",
    "exact",
    "model",
    "engine",
    "floats",
    "io",
    "hulls",
    "regression",
    "distances",
    "paper",
    "regions",
    "testing",
    "certificate",
    "report",
    "jobs",
    "answers",
    "",
]


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each source file below the folder, with each path that it includes."""
    for source in sorted(folder.rglob("*.[ch]pp")):
        for target in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', source.read_text(), re.M):
            yield source, target


def layer_of(header: str) -> str:
    return header.partition("/")[0] if "/" in header else ""


def faults(root: Path) -> Iterator[str]:
    library = root / "lib" / "hullproof"
    public = set((root / "cmake" / "public-headers.txt").read_text().split())
    for header in sorted(public):
        if not (library / header).is_file():
            yield f"{header} is public, and must stay"
    needed = {
        target.removeprefix("hullproof/") for _, target in includes(root / "include" / "hullproof")
    }
    for header in sorted(needed - public):
        if (library / header).is_file():
            yield f"include/hullproof needs {header}, which cmake/public-headers.txt lacks"
    for source, target in includes(library):
        own = source.relative_to(library).as_posix()
        other = target.removeprefix("hullproof/")
        if ".." in target:
            yield f"{own} includes {target}; start the path with hullproof/"
        if other == target:
            continue
        if unknown := {layer_of(own), layer_of(other)} - set(LAYERS):
            yield f"the folder {unknown.pop()} has no place in LAYERS of .ci/includes.py"
        elif LAYERS.index(layer_of(other)) > LAYERS.index(layer_of(own)):
            yield f"{own} includes {other}, of a later layer"
        if own in public:
            needed.add(other)
            if other not in public:
                yield f"{own} is public, but includes {other}, which cmake/public-headers.txt lacks"
    for header in sorted(public - needed):
        yield f"{header} is installed, but include/hullproof does not need it"
    for source, target in includes(root / "checkers"):
        if "hullproof/" in target or "lib/" in target:
            yield f"{source.relative_to(root)} includes {target}, but shares no source with lib"


if __name__ == "__main__":
    found = list(dict.fromkeys(faults(Path(sys.argv[1] if sys.argv[1:] else "."))))
    sys.exit("\n".join(found) or 0)
