"""Prints a seeded Gaussian layer on 4 inputs: random_layer.py UNITS DIVISOR."""

import json
import random
import sys

units, divisor = int(sys.argv[1]), int(sys.argv[2])
source = random.Random(1)
weights = [
    [f"{round(1000 * source.gauss(0, 1))}/{1000 * divisor}" for _ in range(4)] for _ in range(units)
]
print(json.dumps({"layers": [{"activation": "bidirectional", "weights": weights}]}))
