"""What an operation must provide. In each method, v is the index of its node."""

from abc import ABC, abstractmethod


class Operation(ABC):
    #: The key that marks its nodes. With a key it has `read(fields, nodes)`.
    key = None
    since_version = 2
    #: The node whose bounds give its own, if it has none.
    follows = None
    #: The node whose stretch it has without a claim.
    keeps_stretch_of = None
    #: Whether its values are known only within bounds.
    is_enclosed = False
    doubt = 0

    @abstractmethod
    def values(self, earlier):
        """From those of the earlier nodes, or for the input from a list of the input alone."""

    @abstractmethod
    def run_in_order(self, earlier, rounded):
        """The same in the one float run."""

    @abstractmethod
    def is_modelled(self, huge):
        """Whether the model of a float run speaks of it."""

    @abstractmethod
    def run_error(self, run, v, i):
        """L and E of a unit. For a box, it also sets the unit's value."""

    @abstractmethod
    def hand_on(self, run, v, form):
        """Pairs of a node and coefficients on its errors, from those on its own."""

    @abstractmethod
    def drift(self, drift, size):
        """Both, after this node."""

    @abstractmethod
    def squared_stretch(self, claims, v):
        """From the earlier claims."""

    @abstractmethod
    def places(self, shape):
        """How many it has for choices."""

    @abstractmethod
    def first_bounds(self, bounds, v):
        """The least and the greatest value of each unit, and its error."""

    @abstractmethod
    def pull_back(self, turn):
        """What the total gains, and the shares: each a node, its coefficients, and their unit."""
