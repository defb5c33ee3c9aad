"""Things to hold. They stack behind the body, so that its hand closes over them."""

from .curves import around
from .layer import Layer, Painter
from .palette import CORAL, CREAM, HONEY, INK, LEATHER, MINT, ROSE, TEAL
from .shapes import area, disc, dots, heart, star, stroke, union


def balloon(layer: Layer) -> None:
    layer.paint(stroke("M148 236 C150 290 100 300 82 350 Q76 372 88 388", 1.8), INK)
    layer.solid(area("M148 230 L154 243 L142 243"), CORAL, 2, 2)
    layer.solid(heart(148, 198, 38), CORAL, 8)
    layer.shine(stroke("M118 192 Q118 176 131 175", 5, True))


def wand(layer: Layer) -> None:
    layer.solid(stroke("M70 372 L130 274", 5), CREAM, 2, 2.2)
    layer.solid(star(136, 264, 29).turned(28, 136, 264), HONEY, 5)
    layer.shine(stroke("M124 262 Q126 254 134 253", 3.4, True))
    for x, y, radius in ((172, 236, 8), (168, 300, 6), (136, 220, 5)):
        layer.flat(star(x, y, radius, 4, 0.35), CREAM, 1.4)


def sunflower(layer: Layer) -> None:
    layer.solid(stroke("M70 376 Q108 320 134 272", 4.5), TEAL, 2, 2.2)
    layer.solid(area("M106 320 C116 302 138 306 146 314 C136 330 116 332 106 320"), MINT, 3, 2.2)
    for first in (0, 22):
        ends = [around(136, 264, 27, first + 45 * index) for index in range(8)]
        petals = union(stroke(f"M136 264 L{x} {y}", 13) for x, y in ends)
        layer.solid(petals, HONEY, 3, 2)
    layer.solid(disc(136, 264, 15), LEATHER, 4, 2)
    layer.paint(dots([around(136, 264, 7, 72 * index) for index in range(5)], 1.5), CREAM)


def lollipop(layer: Layer) -> None:
    layer.solid(stroke("M70 372 L126 284", 5), CREAM, 2, 2.2)
    sweet = disc(132, 274, 28)
    layer.solid(sweet, CREAM)
    for first, color in ((0, ROSE), (180, MINT)):
        turns = [around(132, 274, angle / 26, first + angle) for angle in range(0, 860, 10)]
        layer.pattern(sweet, stroke("M" + " ".join(f"{x} {y}" for x, y in turns), 5.5), color)
    layer.shine(stroke("M111 270 Q113 256 126 252", 4, True), 0.9)


HELD: dict[str, Painter] = {
    "balloon": balloon,
    "wand": wand,
    "sunflower": sunflower,
    "lollipop": lollipop,
}
