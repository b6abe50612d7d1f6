"""The curves of docs/enclosed-nodes.md, from mpmath at far more digits than any checker has."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from mpmath import mp

#: Irrational numbers are rounded to this many binary places.
PLACES = 256
#: Far more than their error, relative to 1 plus their magnitude.
BLUR = Fraction(1, 2**200)


def worked_out(function, t):
    t = Fraction(t)
    with mp.workprec(PLACES + 32 + int(t).bit_length()):
        y = function(mp.mpf(t.numerator) / t.denominator)
        return Fraction(int(mp.nint(mp.ldexp(y, PLACES))), 2**PLACES)


def sigmoid(t):
    return 1 / (1 + mp.exp(-t))


def normal(t):
    return (1 + mp.erf(t / mp.sqrt(2))) / 2


@cache
def silu_inflection():
    return worked_out(lambda near: mp.findroot(lambda t: t * mp.tanh(t / 2) - 2, near), "2.4")


def turns(shift):
    """The numbers (k + shift) · π, from at most l to at least u."""

    def around(lower, upper):
        first, last = (int(worked_out(lambda t: t / mp.pi, end)) for end in (lower, upper))
        return [worked_out(lambda k: k * mp.pi, k + shift) for k in range(first - 2, last + 3)]

    return around


def at_zero(*_):
    return [0]


@dataclass(frozen=True)
class Function:
    #: f and f′, on mpmath's numbers, and on fractions too if it `is_rational`.
    formula: Callable
    derivative: Callable
    #: Of a t that is no inflection.
    is_convex_at: Callable
    #: Of the bounds l and u: in increasing order, all that lie between them and perhaps more.
    inflections: Callable = lambda *_: []
    allows: Callable = lambda *_: True
    steepest: Fraction = None
    is_rational: bool = False

    def height(self, t):
        return self.evaluated(self.formula, Fraction(t))

    def slope(self, t):
        return self.evaluated(self.derivative, Fraction(t))

    def evaluated(self, formula, t):
        return formula(t) if self.is_rational else remembered(formula, t)


remembered = lru_cache(2**16)(worked_out)

CURVES = {
    "exp": Function(mp.exp, mp.exp, lambda _: True, allows=lambda _, upper: upper <= 4096),
    "log": Function(mp.log, lambda t: 1 / t, lambda _: False, allows=lambda lower, _: lower > 0),
    "sqrt": Function(
        mp.sqrt, lambda t: 1 / mp.sqrt(4 * t), lambda _: False, allows=lambda lower, _: lower >= 0
    ),
    "reciprocal": Function(
        lambda t: 1 / t,
        lambda t: -1 / t**2,
        lambda t: t > 0,
        allows=lambda lower, upper: lower * upper > 0,
        is_rational=True,
    ),
    "square": Function(lambda t: t**2, lambda t: 2 * t, lambda _: True, is_rational=True),
    "cube": Function(
        lambda t: t**3, lambda t: 3 * t**2, lambda t: t > 0, at_zero, is_rational=True
    ),
    "sin": Function(mp.sin, mp.cos, lambda t: worked_out(mp.sin, t) < 0, turns(0), steepest=1),
    "cos": Function(
        mp.cos,
        lambda t: -mp.sin(t),
        lambda t: worked_out(mp.cos, t) < 0,
        turns(Fraction(1, 2)),
        steepest=1,
    ),
    "sigmoid": Function(
        sigmoid,
        lambda t: sigmoid(t) * sigmoid(-t),
        lambda t: t < 0,
        at_zero,
        steepest=Fraction(1, 4),
    ),
    "tanh": Function(mp.tanh, lambda t: 1 - mp.tanh(t) ** 2, lambda t: t < 0, at_zero, steepest=1),
    "erf": Function(
        mp.erf,
        lambda t: 2 * mp.exp(-t * t) / mp.sqrt(mp.pi),
        lambda t: t < 0,
        at_zero,
        steepest=Fraction("1.13"),
    ),
    "softplus": Function(lambda t: mp.log(1 + mp.exp(t)), sigmoid, lambda _: True, steepest=1),
    "elu": Function(
        lambda t: t if t > 0 else mp.exp(t) - 1,
        lambda t: mp.exp(min(t, 0)),
        lambda _: True,
        steepest=1,
    ),
    "silu": Function(
        lambda t: t * sigmoid(t),
        lambda t: sigmoid(t) * (1 + t * sigmoid(-t)),
        lambda t: abs(t) < silu_inflection(),
        lambda *_: [-silu_inflection(), silu_inflection()],
        steepest=Fraction("1.1"),
    ),
    "gelu": Function(
        lambda t: t * normal(t),
        lambda t: normal(t) + t * mp.npdf(t),
        lambda t: t * t < 2,
        lambda *_: [sign * worked_out(mp.sqrt, 2) for sign in (-1, 1)],
        steepest=Fraction("1.13"),
    ),
}
