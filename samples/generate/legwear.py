"""Trousers, skirts and shoes."""

from .body import feet, legs
from .layer import Layer, Painter
from .palette import (
    BERRY, CORAL, CREAM, DENIM, HONEY, INK, LEATHER, MINT, NAVY, ROSE, SKY, WHITE, Color, mix,
)
from .shapes import Shape, area, band, disc, dots, ellipse, rectangle, stroke, symmetric


def trousers(
    layer: Layer, hem: float, outer: float, inner: float, color: Color, cuff: Color
) -> None:
    shape = symmetric(
        f"M0 328 L36 326 C48 356 48 380 {outer} {hem} L{inner} {hem} L3 382 L0 380"
    )
    layer.solid(shape, color)
    seams = stroke("M24 346 Q27 361 42 362", 1.8).paired() | stroke("M0 346 L0 380", 1.8)
    layer.paint(seams, mix(color, INK, 0.55))
    layer.solid(rectangle(inner - 1, hem - 8, outer + 2, hem + 2, 3).paired(), cuff, 3, 2.2)


def jeans(layer: Layer) -> None:
    trousers(layer, 458, 41, 8, DENIM, SKY)
    layer.flat(rectangle(-34, 406, -18, 422, 3).turned(-10, -26, 414), ROSE, 1.5)


def shorts(layer: Layer) -> None:
    trousers(layer, 398, 47, 5, LEATHER, mix(LEATHER, CREAM, 0.5))


def skirt(hem: float, half_width: float) -> Shape:
    return symmetric(
        f"M0 328 L36 326 Q50 352 {half_width} {hem - 12} Q36 {hem} 0 {hem}"
    )


def pleats(layer: Layer) -> None:
    shape = skirt(402, 62)
    layer.solid(shape, NAVY, 7)
    layer.pattern(shape, stroke("M-64 379 Q-36 393 0 393 Q36 393 64 379", 3), WHITE, 7)
    layer.paint(shape & stroke("M7 340 L11 404 M20 340 L32 402 M31 338 L50 398", 1.8).paired(), INK)


def polka(layer: Layer) -> None:
    layer.solid(dots([(x, 414 - x * x / 300) for x in range(-56, 57, 14)], 8), CREAM, 3, 2)
    shape = skirt(414, 64)
    layer.solid(shape, CORAL, 8)
    spots = [(x + 12 * (row % 2), 354 + 16 * row) for row in range(4) for x in range(-72, 73, 24)]
    layer.pattern(shape, dots(spots, 4), CREAM, 8)


def shoe() -> Shape:
    return area("M11 468 L37 468 C41 476 51 479 50 491 L9 492").paired()


def soles(layer: Layer, color: Color) -> None:
    layer.solid(rectangle(8, 490, 51, 498, 4).paired(), color, 2, 2.2)


def socks(layer: Layer, top: float, stripe: Color) -> None:
    shape = (legs() | feet()).grown(0.5) & band(top, 485)
    layer.solid(shape, WHITE, 4, 2.2)
    layer.pattern(shape, band(top + 4, top + 8), stripe, 4)


def trainers(layer: Layer) -> None:
    socks(layer, 452, CORAL)
    layer.solid(shoe(), CORAL, 4)
    layer.flat(shoe() & ellipse(34, 494, 17, 10).paired(), WHITE, 1.5)
    layer.paint(stroke("M21 473 L32 472 M23 479 L35 478", 2.2).paired(), WHITE)
    soles(layer, WHITE)


def buckles(layer: Layer) -> None:
    socks(layer, 426, ROSE)
    layer.solid(shoe() - ellipse(25, 469, 11, 12).paired() - band(460, 472), BERRY, 3, 2.2)
    layer.flat(stroke("M12 472 L37 471", 3).paired(), BERRY, 1.6)
    layer.flat(disc(36, 471, 2.4).paired(), HONEY, 1.3)
    layer.shine(stroke("M36 483 Q42 483 44 487", 2.4, True).paired())
    soles(layer, LEATHER)


def wellies(layer: Layer) -> None:
    layer.solid(shoe() | area("M9 444 L40 444 L38 474 L10 474").paired(), HONEY, 5)
    layer.shine(stroke("M16 453 L16 474", 3, True) | stroke("M-33 453 L-32 472", 3, True))
    layer.solid(rectangle(8, 439, 41, 446, 3).paired(), CREAM, 2, 2.2)
    soles(layer, LEATHER)


def slippers(layer: Layer) -> None:
    ears = stroke("M23 480 L20 463 M36 480 L40 463", 9).paired()
    layer.solid(ears | ellipse(29, 486, 22, 12).paired(), MINT, 3)
    layer.paint(stroke("M21.5 472 L20 464 M38 472 L40 464", 3.5).paired(), CREAM)
    layer.paint(dots([(22, 485), (37, 485)], 2).paired(), INK)
    layer.paint(ellipse(29.5, 489, 2.6, 1.8).paired(), CORAL)


LEGS: dict[str, Painter] = {"jeans": jeans, "shorts": shorts, "pleats": pleats, "polka": polka}
SHOES: dict[str, Painter] = {
    "trainers": trainers,
    "buckles": buckles,
    "wellies": wellies,
    "slippers": slippers,
}
