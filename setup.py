"""Lets pip build the extension and the programs with CMake."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def cmake(*arguments: str | Path) -> None:
    jobs = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)}
    subprocess.run(["cmake", *arguments], cwd=ROOT, env={**jobs, **os.environ}, check=True)


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        packages = Path(self.get_ext_fullpath(ext.name)).resolve().parents[1]
        folder = ROOT / "build-pip"
        settings = [
            "-DHULLPROOF_TESTS=OFF",
            "-DHULLPROOF_PYTHON=ON",
            f"-DPython3_EXECUTABLE={sys.executable}",
            *shlex.split(os.environ.get("CMAKE_ARGS", "")),
        ]
        # The cache may be of a build for another Python. The compiled files stay.
        cmake("--fresh", "--preset", "release", "-B", folder, *settings)
        cmake("--build", folder)
        cmake("--install", folder, "--component", "python", "--strip", "--prefix", packages)


setup(
    version=(ROOT / "checkers" / "VERSION").read_text().strip(),
    ext_modules=[Extension("hullproof._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build-pip/setuptools"}},
)
