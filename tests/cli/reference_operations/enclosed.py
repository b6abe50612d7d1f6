"""What curves, staircases and products share. Their values come from their first bounds."""

from fractions import Fraction

from reference_values import UNIT, Wrong, down, least_on, power_above

from .operation import Operation

USUAL_POSITION = Fraction(1, 2)


def unit_for(size):
    """The unit ω of the grid."""
    return power_above(Fraction(size or 1)) / UNIT


def slope_rounded(bounds, slope, unit):
    return down(slope, unit) if bounds.step else slope


class Enclosed(Operation):
    since_version = 3
    is_enclosed = True

    def refuse(self, *_):
        raise Wrong

    values = run_in_order = run_error = hand_on = drift = squared_stretch = refuse

    def is_modelled(self, huge):
        return True

    def with_changes(self, turn, total, share, unit, reads):
        """What `pull_back` returns. `reads` has each place's value of the source, with its ends."""
        moved = [0] * len(share)
        for place, (j, ends) in enumerate(reads):
            amount = turn.passed(place, 0)
            moved[j] += amount
            total += least_on([-amount], [ends])
        shares = [(self.source, share, turn.unit * unit), (self.source, moved, turn.unit)]
        return turn.bounds.down(total), shares
