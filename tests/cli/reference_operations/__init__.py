"""The reference checker's operations. A new one is a file here, and a name below."""

from .affine import Affine
from .input import Input
from .largest import Largest
from .rectifier import Rectifier

OPERATIONS = [Input, Affine, Rectifier, Largest]
