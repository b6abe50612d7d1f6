"""Lets pip build the extension with CMake."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        package = Path(self.get_ext_fullpath(ext.name)).resolve().parent
        folder = ROOT / "build-pip"
        settings = [
            "-DHULLPROOF_TESTS=OFF",
            "-DHULLPROOF_PYTHON=ON",
            f"-DHULLPROOF_PYTHON_FOLDER={package}",
            f"-DPython3_EXECUTABLE={sys.executable}",
        ]
        subprocess.run(
            ["cmake", "--preset", "release", "-B", folder, *settings], cwd=ROOT, check=True
        )
        jobs = str(os.cpu_count() or 1)
        subprocess.run(
            ["cmake", "--build", folder, "-j", jobs, "--target", "hullproof-python"], check=True
        )


setup(
    version=re.findall(r"hullproof VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("hullproof._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build-pip/setuptools"}},
)
