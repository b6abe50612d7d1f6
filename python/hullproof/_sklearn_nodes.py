"""The nodes of which the steps of a scikit-learn model are made."""

from typing import Any

import numpy as np
from scipy import sparse

from hullproof import _core, _exact
from hullproof._core import InputError


class Nodes:
    """Each method takes the nodes that a step reads, and returns the one that it gives."""

    def __init__(self, inputs: int) -> None:
        self.program = _core.Program(inputs)
        self.divisors = self.most_weights = 0
        #: For the nodes that hand on inputs: which one each value is, or -1.
        self.origins = {0: np.arange(inputs)}

    def width(self, node: int) -> int:
        return self.program.width(node)

    def origins_of(self, node: int) -> Any:
        return self.origins.get(node, np.full(self.width(node), -1))

    def sum_of(self, terms: list[tuple[int, Any]], bias: Any, name: str, *, rounds: bool) -> int:
        offsets = np.broadcast_to(0 if bias is None else bias, terms[0][1].shape[0]).tolist()
        self.most_weights = max(self.most_weights, *(matrix.size for _, matrix in terms))
        exact = [(node, _exact.coordinates(matrix)) for node, matrix in terms]
        return self.program.affine(exact, [_exact.number(b) for b in offsets], rounds, name)

    def affine(self, node: int, matrix: Any, bias: Any, name: str, rounds: bool = True) -> int:
        return self.sum_of([(node, matrix)], bias, name, rounds=rounds)

    def identity(self, node: int) -> Any:
        return sparse.identity(self.width(node), format="csr")

    def subtract(self, node: int, values: Any, name: str) -> int:
        return node if values is None else self.affine(node, self.identity(node), -values, name)

    def divide(self, node: int, values: Any, name: str) -> int:
        if values is None:
            return node
        if not (values > 0).all():
            raise InputError(f"a {name} that divides by 0 is not read")
        self.divisors += len(np.unique(values))
        return self.program.quotient(node, [_exact.number(v) for v in values.tolist()], name)

    def select(self, node: int, columns: Any) -> int:
        chosen = self.affine(node, self.identity(node)[columns], None, "selection", rounds=False)
        self.origins[chosen] = self.origins_of(node)[columns]
        return chosen

    def join(self, nodes: list[int]) -> int:
        ends = np.cumsum([0, *map(self.width, nodes)])
        whole = sparse.identity(ends[-1], format="csc")
        terms = [(node, whole[:, ends[k] : ends[k + 1]]) for k, node in enumerate(nodes)]
        joined = self.sum_of(terms, None, "join", rounds=False)
        self.origins[joined] = np.concatenate([self.origins_of(node) for node in nodes])
        return joined

    def leads(self, node: int, values: Any, sign: int, name: str) -> int:
        """By how much each value is above its number, or below for the sign -1."""
        offsets = -sign * np.asarray(values, dtype=float)
        return self.affine(node, sign * self.identity(node), offsets, name, rounds=False)

    def equals(self, node: int, values: Any, name: str, within: float = 0) -> int:
        """1 where a value is its number, and else 0."""
        leads = [self.leads(node, values, sign, name) for sign in (1, -1)]
        beyond = [self.leads(lead, within, 1, name) for lead in leads] if within else leads
        terms = [(self.program.step(side, name), -self.identity(node)) for side in beyond]
        return self.sum_of(terms, 1, name, rounds=False)

    def clip(self, node: int, least: float, most: float, name: str) -> int:
        ends = [
            self.program.rectifier(self.leads(node, end, 1, name), name) for end in (least, most)
        ]
        terms = [(ends[0], self.identity(node)), (ends[1], -self.identity(node))]
        return self.sum_of(terms, least, name, rounds=False)

    def guard(self, node: int, margins: int, name: str) -> int:
        """The node's values, in a network that has none where a margin is negative."""
        nothing = sparse.csr_matrix((self.width(node), self.width(margins)))
        terms = [(node, self.identity(node)), (self.program.curve(margins, "sqrt", name), nothing)]
        return self.sum_of(terms, None, name, rounds=False)
