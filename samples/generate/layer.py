"""A picture being painted, in the samples' one style: an ink outline and light from top left."""

from collections.abc import Callable

from PIL import Image

from .palette import INK, WHITE, Color, shadow_of
from .shapes import HEIGHT, WIDTH, ZOOM, Shape

OUTLINE = 2.5
SHADOW_OPACITY = 0.75


def unlit(shape: Shape, depth: float) -> Shape:
    """A soft rim inside the shape's lower right edge."""
    return shape - shape.moved(-depth, -depth * 0.7).blurred(depth / 4)


class Layer:
    def __init__(self) -> None:
        self.pixels = Image.new("RGBA", (WIDTH * ZOOM, HEIGHT * ZOOM))

    def paint(self, shape: Shape, color: Color, opacity: float = 1) -> None:
        box = shape.box()
        coat = Image.new("RGBA", (box[2] - box[0], box[3] - box[1]), color)
        coat.putalpha(shape.mask.crop(box).point(lambda value: round(value * opacity)))
        self.pixels.alpha_composite(coat, box[:2])

    def flat(self, shape: Shape, color: Color, outline: float = OUTLINE) -> None:
        self.paint(shape.grown(outline), INK)
        self.paint(shape, color)

    def solid(self, shape: Shape, color: Color, depth: float = 6, outline: float = OUTLINE) -> None:
        self.flat(shape, color, outline)
        self.paint(unlit(shape, depth), shadow_of(color), SHADOW_OPACITY)

    def pattern(self, shape: Shape, marks: Shape, color: Color, depth: float = 6) -> None:
        """Stripes or spots on a solid, which share its shadow."""
        self.paint(shape & marks, color)
        self.paint(unlit(shape, depth) & marks, shadow_of(color), SHADOW_OPACITY)

    def shine(self, shape: Shape, opacity: float = 0.7) -> None:
        self.paint(shape, WHITE, opacity)

    def finish(self) -> Image.Image:
        # A box filter leaves flat colours exact, and no faint ring around a shape.
        return self.pixels.reduce(ZOOM)


Painter = Callable[[Layer], None]
