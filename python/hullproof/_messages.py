"""The library's words as a user of Python should get them.

Some values reach the library as temporary files. It names those in its messages, but the user has
never seen them.
"""

import inspect
import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hullproof._core import InputError, Rejected

#: A file's name says what it stands for, as in hullproof-property.vnnlib.
_TEMPORARY = r'/[^/]+/hullproof-(?P<what>\w+)\.\w+"?(, line \d+)?'


def in_own_terms(message: str) -> str:
    """With "the property" and the like for a temporary file, and without its lines."""
    pattern = rf'(the property of )?"?{re.escape(tempfile.gettempdir())}{_TEMPORARY}'
    text, count = re.subn(pattern, r"the \g<what>", message)
    if count == 0:
        return message
    text = re.sub(r" \(line \d+\)", "", text)
    return re.sub(r"\b([XY])_(\d+)", lambda name: f"{name[1].lower()}[{name[2]}]", text)


@contextmanager
def temporary_file(name: str) -> Iterator[str]:
    """A path for so long. `name` is a word for the contents and an ending: "property.vnnlib"."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield str(Path(folder, f"hullproof-{name}"))
        except (InputError, Rejected) as error:
            error.args = (in_own_terms(str(error)),)
            raise


def warn(message: str) -> None:
    """The warning names the line that has called this package."""
    package = os.path.dirname(__file__)
    level, frame = 1, inspect.currentframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == package:
        level, frame = level + 1, frame.f_back
    warnings.warn(in_own_terms(message), stacklevel=level)
