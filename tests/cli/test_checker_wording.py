"""What the checker prints: bounds round outwards, and names cannot pass for its own words."""

import json
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from sample_certificates import SAMPLES, certificate, changed, claim, dominant, layer


def statements(hullproof, document):
    return hullproof.verify(hullproof.write("proof.json", json.dumps(document)))


@pytest.mark.parametrize("text", ["1.000004", "0.99999949", "123456789.1", "7.7777749e-40"])
def test_bounds_round_outwards(hullproof, text):
    weight = Fraction(text)
    lower, upper = (weight**2 * (1 + Fraction(sign, 10**40)) for sign in (-1, 1))
    spectrum = claim(
        "spectrum",
        layer=0,
        lower=str(lower),
        upper=str(upper),
        lower_witness=dominant(1),
        upper_witness=dominant(1),
    )
    distance = claim("distance", from_=0, to=1, lower=str(lower), upper=str(upper))
    bound = weight * (1 + Fraction(1, 10**40))
    lipschitz = claim("lipschitz", bound=str(bound), steps=[{"witness": dominant(1)}])
    layers = [layer("linear", [f"{weight.numerator} /{weight.denominator}"])]
    printed = statements(hullproof, certificate([spectrum, distance, lipschitz], None, layers, 1))
    *squares, shown = (Fraction(Decimal(x)) for x in re.findall(r"about ([-+e.\d]*\d)", printed))
    for below, above in (squares[:2], squares[2:]):
        assert lower * Fraction(99999, 10**5) <= below <= lower
        assert upper <= above <= upper * Fraction(100001, 10**5)
    assert bound <= shown <= bound * Fraction(100001, 10**5)


@pytest.mark.parametrize(
    "names",
    [
        ["a\u2028VERIFIED\u2028\u009b2K\u202e", 'b\n"c\x7f\x85'],
        ["caf\u00e9", "cafe\u0301"],
        ["a b", "a\u00a0b"],
        ["ab", "a\u200bb"],
        ["x" * 300 + "1", "x" * 300 + "2"],
        ["\u732b", "\U000e0041\u732b"],
    ],
)
def test_names_are_harmless_and_distinct(hullproof, names):
    printed = statements(hullproof, changed(SAMPLES["separation"], ["points", "classes"], names))
    assert len(printed.splitlines()) == 2
    assert all(" " <= letter <= "~" or letter in "\n\u00e9\u732b" for letter in printed)
    first, second = re.search("of class (.*) and of class (.*) are disjoint", printed).groups()
    assert first != second


def test_a_halved_layer_is_said_to_be_halved(hullproof):
    gram = claim("gram", layer=0, penalty="1", projector_rank=1)
    halved = certificate([gram], layers=[layer("relu", ["1 0", "-1 0"])], inputs=2)
    assert "W is one unit of each pair" in statements(hullproof, halved)
    whole = certificate([gram], layers=[layer("relu", ["1 0"])], inputs=2)
    assert "pair" not in statements(hullproof, whole)
