"""Sprites for a user interface, each on a canvas of its own."""

from dataclasses import dataclass

from PIL import Image

from .curves import around
from .layer import Layer, Painter
from .palette import CORAL, CREAM, HONEY, MINT, ROSE, TEAL, WHITE, mix
from .shapes import WIDTH, disc, dots, heart, rectangle, star, stroke


@dataclass(frozen=True)
class Widget:
    painter: Painter
    width: int
    height: int
    border: int = 0  # Above 0 for a nine-patch.

    def render(self) -> Image.Image:
        layer = Layer()
        self.painter(layer)
        left = (WIDTH - self.width) // 2
        image = layer.finish().crop((left, 0, left + self.width, self.height))
        return nine_patch(image, self.border) if self.border else image


def nine_patch(image: Image.Image, border: int) -> Image.Image:
    """Adds Android's frame: black marks what stretches (top, left) and where content goes."""
    width, height = image.width + 2, image.height + 2
    framed = Image.new("RGBA", (width, height))
    framed.paste(image, (1, 1))
    start = border + 1
    for y in (0, height - 1):
        framed.paste("black", (start, y, width - start, y + 1))
    for x in (0, width - 1):
        framed.paste("black", (x, start, x + 1, height - start))
    return framed


def panel(layer: Layer) -> None:
    layer.solid(rectangle(-45, 3, 45, 93, 20), ROSE, 3)
    layer.flat(rectangle(-35, 13, 35, 83, 11), CREAM, 2)
    for y in (14, 82):
        layer.solid(disc(34, y, 5).paired(), HONEY, 2, 2)


def button(layer: Layer) -> None:
    layer.flat(rectangle(-45, 3, 45, 53, 16), TEAL)
    layer.paint(rectangle(-45, 3, 45, 46, 16), MINT)
    layer.paint(rectangle(-36, 8, 36, 14, 3), mix(MINT, WHITE, 0.6))


def dial(layer: Layer) -> None:
    layer.solid(disc(0, 64, 60) - disc(0, 64, 38), TEAL, 4)
    layer.paint(dots([around(0, 64, 49, angle) for angle in range(0, 360, 30)], 2.5), CREAM)
    layer.flat(dots([around(0, 64, 49, angle) for angle in range(0, 360, 90)], 4.5), HONEY, 1.5)


def life(layer: Layer) -> None:
    layer.solid(heart(0, 31, 28), CORAL)
    layer.shine(stroke("M-21 27 Q-21 15 -11 14", 4.5, True))


def award(layer: Layer) -> None:
    layer.solid(star(0, 34, 30), HONEY, 5)
    layer.shine(stroke("M-16 28 Q-7 27 -3 18", 3.6, True))


WIDGETS = {
    "panel.9": Widget(panel, 96, 96, border=28),
    "button.9": Widget(button, 96, 56, border=24),
    "dial": Widget(dial, 128, 128),
    "heart": Widget(life, 64, 64),
    "star": Widget(award, 64, 64),
}
