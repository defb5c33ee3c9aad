"""Shirts, jumpers and a dress."""

from .body import head
from .layer import Layer, Painter
from .palette import CORAL, CREAM, HONEY, LILAC, NAVY, ROSE, TEAL, WHITE, Color
from .shapes import Shape, area, band, disc, dots, ellipse, heart, star, stroke, symmetric, union


def under_chin(shape: Shape) -> Shape:
    """Tops are stacked over the body, so they leave room for its head."""
    return shape - head().grown(2.5)


def bodice(hem: float, half_width: float = 41) -> Shape:
    shape = symmetric(
        f"M0 262 Q13 261 16 250 Q36 252 39 272 L37 305"
        f" L{half_width} {hem} Q20 {hem + 5} 0 {hem + 5}"
    )
    return under_chin(shape)


def long_sleeves(layer: Layer, color: Color, cuff: Color) -> Shape:
    sleeves = area("M24 252 C56 250 70 290 87 326 Q76 338 61 340 Q46 318 30 296").paired()
    layer.solid(area("M83 322 L88 335 Q78 344 66 345 L60 334").paired(), cuff, 3)
    layer.solid(sleeves, color)
    return sleeves


def short_sleeves() -> Shape:
    return area("M24 252 C46 251 58 268 68 291 Q56 303 40 305 L30 290").paired()


def tee(layer: Layer) -> None:
    layer.solid(short_sleeves(), CORAL, 4)
    layer.solid(bodice(344), CREAM)
    layer.solid(stroke("M-16 252 Q0 272 16 252", 4), CORAL, 1, 2)
    layer.solid(heart(0, 300, 15), CORAL, 3, 2)


def sailor(layer: Layer) -> None:
    sleeves = short_sleeves()
    layer.solid(sleeves, WHITE, 4)
    layer.pattern(sleeves, stroke("M66 284 Q54 296 38 298", 4).paired(), NAVY, 4)
    layer.solid(bodice(340), WHITE)
    layer.solid(area("M2 288 L15 314 L5 318 L0 296").paired(), CORAL, 2, 2)
    layer.solid(area("M15 250 L44 258 Q34 282 0 290 L0 276 Q12 266 15 250").paired(), NAVY, 2, 2)
    layer.paint(stroke("M37 261 Q28 277 6 284", 1.8).paired(), WHITE)
    layer.solid(disc(0, 290, 5), CORAL, 2, 2)


def jumper(layer: Layer) -> None:
    stripes = union(band(top, top + 8) for top in range(272, 336, 18))
    sleeves = long_sleeves(layer, TEAL, CREAM)
    slanted = stroke("M32 286 L66 264 M38 306 L78 282 M48 324 L88 301", 8).paired()
    layer.pattern(sleeves, slanted, CREAM)
    layer.solid(bodice(350, 40), CREAM, 3)
    body = bodice(340, 43)
    layer.solid(body, TEAL)
    layer.pattern(body, stripes, CREAM)
    layer.solid(stroke("M-16 253 Q0 267 16 253", 7), CREAM, 2, 2)


def hoodie(layer: Layer) -> None:
    long_sleeves(layer, HONEY, CREAM)
    layer.solid(bodice(354, 42), CREAM, 3)
    layer.solid(bodice(345, 45), HONEY)
    layer.flat(symmetric("M0 314 L18 314 Q20 328 28 331 L27 339 L0 341"), HONEY, 1.8)
    layer.flat(stroke("M9 268 Q12 282 10 296", 2.6).paired(), CREAM, 1.4)
    hood = area("M0 272 C24 272 50 262 46 244 L16 246 Q12 258 0 263").paired()
    layer.solid(hood - head().grown(2.5), HONEY, 4)


def dress(layer: Layer) -> None:
    hem = [(x, 401 - x * x / 330) for x in range(-63, 64, 14)]
    layer.solid(dots(hem, 8.5), WHITE, 3, 2)
    skirt = symmetric("M0 312 L35 312 C48 336 64 360 70 386 Q40 402 0 401")
    layer.solid(skirt, LILAC, 8)
    places = [(-22, 340), (14, 344), (-44, 372), (-8, 370), (30, 376), (52, 368)]
    places += [(-26, 390), (10, 391)]
    layer.pattern(skirt, union(star(x, y, 5) for x, y in places), CREAM, 8)
    layer.solid(ellipse(44, 273, 17, 20).turned(-25, 44, 273).paired(), LILAC, 5)
    layer.solid(bodice(314, 36), LILAC)
    layer.solid(stroke("M-34 316 Q0 323 34 316", 8), ROSE, 2, 2)
    layer.solid(area("M0 262 Q12 260 16 250 L27 254 C28 274 6 278 0 262").paired(), WHITE, 2, 2)
    layer.flat(dots([(0, 284), (0, 299)], 2.2), CREAM, 1.3)


TOPS: dict[str, Painter] = {
    "tee": tee,
    "sailor": sailor,
    "jumper": jumper,
    "hoodie": hoodie,
    "dress": dress,
}
