"""Eyes and mouths."""

from functools import partial

from .layer import Layer, Painter
from .palette import BERRY, INK, LEATHER, PLUM, ROSE, TEAL, WHITE, Color, mix
from .shapes import Shape, area, band, disc, ellipse, star, stroke, symmetric

EYE_X, EYE_Y = 39, 182


def eye_stroke(side: int, path: str, width: float) -> Shape:
    """`path` is drawn for the eye at the right of the picture; `side` is -1 or 1."""
    mark = stroke(path, width, True)
    return mark if side > 0 else mark.mirrored()


def open_eye(layer: Layer, side: int, color: Color, starry: bool = False) -> None:
    x = side * EYE_X
    white = ellipse(x, EYE_Y, 18, 19)
    iris = ellipse(x - side, EYE_Y + 1, 14, 17.5)
    layer.paint(white, WHITE)
    layer.paint(iris.grown(1.2), INK)
    layer.paint(iris, color)
    layer.paint(iris & ellipse(x, EYE_Y + 15, 11, 9).blurred(2), mix(color, WHITE, 0.6))
    layer.paint(iris & band(150, EYE_Y - 3).blurred(4), INK, 0.75)
    layer.paint(ellipse(x - side, EYE_Y, 6.5, 8.5), INK)
    glint = star(x - 5, EYE_Y - 5, 8.5, 4, 0.35) if starry else disc(x - 6, EYE_Y - 6, 5)
    layer.shine(glint | disc(x + 6, EYE_Y + 7, 2.3), 1)
    layer.paint(eye_stroke(side, "M20 178 C23 158 52 155 59 181", 6), INK)
    layer.paint(eye_stroke(side, "M52 170 Q58 171 64 166", 4), INK)


def shut_eye(layer: Layer, side: int, bend: float) -> None:
    y = EYE_Y + 2 - bend / 4
    layer.paint(eye_stroke(side, f"M22 {y} Q39 {y + bend} 57 {y}", 6), INK)
    layer.paint(eye_stroke(side, f"M52 {y + bend / 6} Q58 {y} 63 {y - 4}", 3.5), INK)


def brows(layer: Layer) -> None:
    layer.paint(stroke("M26 151 Q39 144 53 150", 3.2, True).paired(), INK, 0.85)


def open_eyes(layer: Layer, color: Color, starry: bool = False) -> None:
    brows(layer)
    for side in (-1, 1):
        open_eye(layer, side, color, starry)


def shut_eyes(layer: Layer, bend: float) -> None:
    brows(layer)
    for side in (-1, 1):
        shut_eye(layer, side, bend)


def wink(layer: Layer) -> None:
    brows(layer)
    open_eye(layer, -1, LEATHER)
    shut_eye(layer, 1, -20)


def open_mouth(layer: Layer, shape: Shape) -> None:
    layer.flat(shape, BERRY, 1.8)
    layer.paint(shape & ellipse(0, 228, 9, 8), ROSE)


def smile(layer: Layer) -> None:
    layer.paint(stroke("M-12 213 Q0 226 12 213", 3.4, True), INK)


def laugh(layer: Layer) -> None:
    open_mouth(layer, symmetric("M0 213 L11 212 C13 222 6 228 0 228"))


def gasp(layer: Layer) -> None:
    open_mouth(layer, ellipse(0, 219, 5, 6.5))


def cheeky(layer: Layer) -> None:
    layer.flat(area("M0 219 L9 216 C14 228 1 231 0 219"), ROSE, 1.6)
    layer.paint(stroke("M-12 214 Q0 223 13 212", 3.4, True), INK)


EYES: dict[str, Painter] = {
    "bright": partial(open_eyes, color=TEAL),
    "starry": partial(open_eyes, color=PLUM, starry=True),
    "wink": wink,
    "happy": partial(shut_eyes, bend=-22),
    "sleepy": partial(shut_eyes, bend=16),
}
MOUTHS: dict[str, Painter] = {"smile": smile, "laugh": laugh, "gasp": gasp, "cheeky": cheeky}
