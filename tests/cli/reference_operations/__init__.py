"""The reference checker's operations. A new one is a file here, and a name below."""

from .affine import Affine
from .curve import Curve
from .difference import Difference
from .input import Input
from .largest import Largest
from .product import Product
from .rectifier import Rectifier
from .staircase import Staircase

OPERATIONS = [Input, Affine, Rectifier, Largest, Curve, Staircase, Product, Difference]
