"""The doll's body, and the parts of it that clothes are cut to."""

from .layer import Layer, Painter, unlit
from .palette import CORAL, INK, LEATHER, SKIN, WHITE, mix
from .shapes import Shape, area, band, disc, dots, ellipse, stroke, symmetric

SKIN_SHADOW = (244, 198, 186)


def head() -> Shape:
    return symmetric("M0 78 C52 78 87 110 87 166 C87 220 54 244 0 244")


def torso() -> Shape:
    return symmetric(
        "M0 236 L12 236 L13 251 Q34 254 37 270 L33 318 Q42 345 42 366 L8 380 L0 380"
    )


def arms() -> Shape:
    return area("M26 255 C52 254 62 290 84 336 L66 346 Q50 316 32 292").paired()


def legs() -> Shape:
    return area("M42 358 C45 400 38 440 35 474 L13 474 C10 440 6 410 4 366").paired()


def feet() -> Shape:
    return area("M13 468 L35 468 C38 478 46 481 45 489 C44 496 12 497 11 489").paired()


def skin(layer: Layer, shape: Shape, depth: float = 5) -> None:
    layer.flat(shape, SKIN)
    layer.paint(unlit(shape, depth), SKIN_SHADOW, 0.7)


def plain(layer: Layer) -> None:
    hands = (disc(80, 351, 12.5) | stroke("M72 343 L66 353", 9)).paired()
    trunk = torso() | arms() | hands | legs() | feet()
    skin(layer, trunk)
    layer.paint(trunk & head().moved(0, 10).blurred(1.5), SKIN_SHADOW)
    vest = (torso() | legs()) & band(280, 386)
    layer.solid(vest | stroke("M22 256 L22 282", 4).paired(), WHITE, outline=2)
    layer.paint(stroke("M-35 340 Q0 347 35 340", 2, True), INK)

    skin(layer, ellipse(88, 186, 12, 15).paired(), 3)
    layer.paint(stroke("M90 180 Q97 183 91 193", 2, True).paired(), mix(SKIN_SHADOW, INK, 0.3))
    skin(layer, head(), 6)
    layer.paint(ellipse(57, 209, 15, 9).paired().blurred(3.5), CORAL, 0.42)
    layer.paint(stroke("M-2.5 201 Q0 203.5 2.5 201", 2), mix(SKIN_SHADOW, INK, 0.35))


def freckled(layer: Layer) -> None:
    plain(layer)
    spots = dots([(46, 209), (54, 206), (62, 209), (51, 214), (59, 215), (12, 199)], 1.3)
    layer.paint(spots.paired(), LEATHER, 0.8)


def blushing(layer: Layer) -> None:
    plain(layer)
    layer.paint(ellipse(56, 209, 17, 9).paired().blurred(3), CORAL, 0.3)
    for x in (-63, -55, -47, 51, 59, 67):
        layer.paint(stroke(f"M{x} 205 L{x - 4} 214", 2, True), CORAL)


BODIES: dict[str, Painter] = {"plain": plain, "freckled": freckled, "blushing": blushing}
