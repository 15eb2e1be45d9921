"""De Moivre's closed forms (Problem XIII), kept apart from the derivation that they check."""

from fractions import Fraction


def closed_form(n: int, k: int, y: Fraction) -> Fraction:
    """The loss with n covered cards. Case 2 is read with its last two terms as -(n - 3)."""
    if k == 1:
        return y / n
    if k == 2:
        return ((2 * n - 4) * y - (n - 3)) / (n * (n - 1))
    if k == 3:
        gain = Fraction(3 * (n - 3) ** 2, 2 * n * (n - 1) * (n - 2))
        return 3 * y * (n - 3) / (n * (n - 1)) - gain
    if k == 4:
        gain = Fraction((n - 5) * (2 * n - 5), n * (n - 1) * (n - 2))
        return 4 * y * (n - 4) / (n * (n - 1)) - gain
    raise ValueError("De Moivre treats one to four copies")


def before_the_turn(n: int) -> Fraction:
    """The loss on a stake laid on the unturned pack of n cards. He gives it for y = 1/2 only."""
    return Fraction(3 * n - 6, n * (n - 1) * (n - 3))
