"""What the glyph spotter tells apart, and the planes of its answer. Its training reads this too."""

FIGURES = "0123456789"
LETTER = "a"  # stands for any letter, and for a sign that is not listed
TURNED = "\ue000"  # any glyph that lies on its side or its head
STOPS = ".,:;"
PRIMES = "°′″‴"
SIGNS = FIGURES + STOPS + PRIMES + "-+/" + LETTER + TURNED

NOMINAL_SIZE = 16  # pixels: the height of a tall figure, at which the spotter reads best
STRIDE = 2  # pixels to each place in its answer

# For each place: whether a glyph's centre is there, and if so which, at what level and how large.
PRESENT, RULE_DOWN, RULE_ACROSS = 0, 1, 2
SIGN = slice(3, 3 + len(SIGNS))
LEVEL = slice(SIGN.stop, SIGN.stop + 3)  # on the line, raised or lowered
# To its centre (x, y), to the middle of its line, and the logarithms of its width, its height and
# its type's size. All lengths are in nominal sizes.
MEASURES = slice(LEVEL.stop, LEVEL.stop + 6)
PLANES = MEASURES.stop
