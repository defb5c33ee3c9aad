"""Hats, glasses and earrings."""

from .face import EYE_X, EYE_Y
from .layer import Layer, Painter
from .palette import (
    BERRY, CORAL, CREAM, HONEY, MINT, NAVY, PLUM, ROSE, SKY, STRAW, TEAL, WHITE, Color, shadow_of,
)
from .shapes import (
    Shape, area, disc, dots, ellipse, flower, heart, rectangle, star, stroke, symmetric,
)


def sun_hat(layer: Layer) -> None:
    brim = symmetric("M0 72 C70 72 138 92 138 116 C138 132 80 116 0 116")
    layer.solid(brim, STRAW, 5)
    layer.paint(stroke("M-120 113 Q0 100 120 113", 1.8, True), shadow_of(STRAW))
    crown = symmetric("M0 32 C48 32 72 52 76 94 Q40 102 0 102")
    layer.solid(crown, STRAW, 9)
    layer.solid(crown & stroke("M-80 85 Q0 103 80 85", 17), TEAL, 3, 2)
    layer.solid(flower(52, 84, 19), WHITE, 3, 2)
    layer.solid(disc(52, 84, 5.5), HONEY, 2, 1.6)


def beanie(layer: Layer) -> None:
    layer.solid(flower(0, 33, 21, 9), CREAM, 5)
    dome = symmetric("M0 46 C60 46 94 74 98 122 L0 110")
    layer.solid(dome, CORAL, 9)
    layer.paint(stroke("M10 54 Q22 70 24 96 M32 58 Q56 74 62 100", 2.2, True).paired(), BERRY)
    cuff = stroke("M-90 124 Q0 92 90 124", 26)
    layer.solid(cuff, CREAM, 4)
    ribs = (f"M{x} {101 + x * x / 510} L{x} {116 + x * x / 510}" for x in range(-84, 85, 14))
    layer.paint(stroke(" ".join(ribs), 2, True), shadow_of(CREAM))


def witch_hat(layer: Layer) -> None:
    layer.solid(symmetric("M0 78 C70 78 126 96 142 118 C110 130 70 117 0 117"), PLUM, 5)
    cone = area(
        "M-74 98 C-56 60 -30 12 18 8 C48 6 72 20 84 44 Q62 32 46 38 Q62 66 74 98 Q0 112 -74 98"
    )
    layer.solid(cone, PLUM, 8)
    layer.solid(cone & stroke("M-80 88 Q0 106 80 88", 16), ROSE, 3, 2)
    layer.solid(star(0, 95, 15), HONEY, 3, 2)
    layer.solid(star(87, 52, 9), HONEY, 2, 2)
    layer.paint(dots([(-20, 56), (14, 36), (24, 66)], 2.2), CREAM)


def crown(layer: Layer) -> None:
    shape = symmetric("M0 26 L17 56 L40 36 L34 76 Q16 81 0 81")
    layer.solid(shape | dots([(0, 26), (40, 36), (-40, 36)], 5.5), HONEY, 5)
    layer.solid(ellipse(0, 66, 5.5, 7), CORAL, 2, 1.6)
    layer.flat(disc(22, 68, 3.2).paired(), TEAL, 1.5)


def bow(layer: Layer) -> None:
    def tilted(shape: Shape) -> Shape:
        return shape.turned(24, 0, 160)

    loops = area("M0 68 C14 46 44 36 47 52 Q50 68 46 82 C40 94 14 82 0 68").paired()
    layer.solid(tilted(loops), ROSE, 5)
    layer.paint(tilted(stroke("M8 65 L26 58 M8 70 L25 74", 2.2, True).paired()), BERRY)
    layer.solid(tilted(ellipse(0, 68, 9, 11)), ROSE, 3)


def spectacles(layer: Layer, lenses: Shape, color: Color, glass: Color, opacity: float) -> None:
    layer.paint(lenses, glass, opacity)
    glints = " ".join(f"M{x - 4} {EYE_Y + 14} L{x + 22} {EYE_Y - 16}" for x in (-EYE_X, EYE_X))
    layer.shine(lenses & stroke(glints, 6), 0.3)
    bars = stroke("M-16 178 Q0 169 16 178", 2.6) | stroke("M60 177 L86 172", 2.6).paired()
    layer.flat((lenses.grown(2.8) | bars) - lenses, color, 1.3)


def round_glasses(layer: Layer) -> None:
    spectacles(layer, disc(EYE_X, EYE_Y, 26).paired(), HONEY, SKY, 0.14)


def square_glasses(layer: Layer) -> None:
    spectacles(layer, rectangle(13, 160, 68, 204, 12).paired(), NAVY, SKY, 0.14)


def heart_glasses(layer: Layer) -> None:
    spectacles(layer, heart(EYE_X + 2, EYE_Y + 2, 29).paired(), CORAL, BERRY, 0.45)


def hanging(layer: Layer, charm: Shape, color: Color) -> None:
    layer.flat((stroke("M92 198 L93 212", 1.4) | disc(92, 198, 2.2)).paired(), HONEY, 1.2)
    layer.solid(charm.paired(), color, 2, 1.8)


def hoops(layer: Layer) -> None:
    layer.solid((disc(93, 210, 12) - disc(93, 210, 9)).paired(), HONEY, 1, 1.5)


def stars(layer: Layer) -> None:
    hanging(layer, star(93, 218, 10), HONEY)


def drops(layer: Layer) -> None:
    hanging(layer, area("M93 207 C106 224 97 228 93 228 C89 228 80 224 93 207"), MINT)


HATS: dict[str, Painter] = {
    "sun": sun_hat,
    "beanie": beanie,
    "witch": witch_hat,
    "crown": crown,
    "bow": bow,
}
GLASSES: dict[str, Painter] = {
    "round": round_glasses,
    "square": square_glasses,
    "hearts": heart_glasses,
}
EARRINGS: dict[str, Painter] = {"hoops": hoops, "stars": stars, "drops": drops}
