"""Colours that suit colour-blind readers, on light and dark backgrounds alike."""

NEGATIVE, POSITIVE = CLASS_COLOURS = ("#3B8BD0", "#E0731F")
NEUTRAL = "#8A8F98"  # lines and text that must show on either background
LIT = "#F5C542"  # a signal, path or rule that is on for the chosen row
MARKED = "#9B5DE5"  # what one model has, and the one beside it has not
PAPER, INK = "#F4F5F7", "#1B1F27"  # a diagram's boxes, and the text inside them


def class_colours(count: int) -> tuple[str, ...]:
    """One colour a class. They run from the negative class's to the positive's, then repeat."""
    more = (NEGATIVE, "#56B4A0", "#C9A227", POSITIVE, "#B07AC0", NEUTRAL)
    return CLASS_COLOURS if count == 2 else tuple(more[i % len(more)] for i in range(count))
